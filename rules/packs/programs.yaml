# Programs that interpret their arguments. A name matches without its folder, `.exe` or version suffix.
version: 1
programs:
  - kind: shell
    names: [sh, ash, bash, dash, ksh, mksh, zsh, csh, tcsh, fish, cmd, powershell, pwsh, ssh, su]
  - kind: interpreter
    names: [python, pythonw, py, pypy, node, nodejs, deno, bun, tsx, ts-node, qjs, perl, ruby, php, lua, luajit, tclsh,
            wish, expect, r, rscript, julia, octave, java, jshell, groovy, guile, osascript, cscript, wscript, awk, gawk,
            mawk, sed, gnuplot, gdb, lldb]
  - kind: notebook
    names: [jupyter, jupyter-nbconvert, jupyter-execute, jupyter-run, jupyter-lab, jupyter-notebook, jupyter-console,
            ipython, papermill, marimo, quarto]
  - kind: build
    names: [make, gmake, nmake, cmake, ctest, ninja, meson, bazel, bazelisk, scons, xmake, just, gradle, gradlew, mvn,
            ant, msbuild, xcodebuild, dotnet, cargo, go, rustc, cc, c++, gcc, g++, clang, clang++, pytest, tox]
  - kind: package
    names: [pip, pipx, uv, uvx, poetry, conda, mamba, micromamba, npm, npx, pnpm, yarn, gem, bundle, composer, cpan,
            cpanm, luarocks, apt, apt-get, dpkg, dnf, yum, rpm, zypper, pacman, apk, brew, snap, flatpak, conan, vcpkg,
            choco, winget]
  - kind: browser
    names: [chromium, chromium-browser, chrome, google-chrome, google-chrome-stable, msedge, microsoft-edge, brave,
            brave-browser, firefox, firefox-esr, chromedriver, geckodriver, playwright, phantomjs, wkhtmltopdf]
  - kind: launcher
    names: [env, sudo, doas, pkexec, nice, ionice, nohup, setsid, stdbuf, time, timeout, taskset, chroot, unshare,
            flock, xargs, busybox, strace, bwrap, firejail]
  - {kind: plain, names: [git], code_options: [-c, --config-env, --exec-path, --upload-pack, --receive-pack, --exec]}
  - {kind: plain, names: [find], code_options: [-exec, -execdir, -ok, -okdir]}
  - {kind: plain, names: [rg], code_options: [--pre, --hostname-bin]}
  - {kind: plain, names: [sort], code_options: [--compress-program]}
  - {kind: plain, names: [tar], code_options: [-I, --use-compress-program, --to-command, --checkpoint-action]}
