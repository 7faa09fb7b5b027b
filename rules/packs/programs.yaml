# Programs that interpret their arguments. A name matches without its folder, `.exe` or version suffix.
version: 1
programs:
  - kind: shell
    names: [sh, ash, bash, dash, ksh, mksh, zsh, csh, tcsh, fish, cmd, powershell, pwsh, ssh, su]
  - kind: interpreter
    names: [python, pythonw, py, pypy, node, nodejs, deno, bun, tsx, ts-node, qjs, perl, ruby, php, lua, luajit, tclsh,
            wish, expect, r, rscript, julia, octave, java, jshell, groovy, guile, osascript, cscript, wscript, awk, gawk,
            mawk, sed, gnuplot, gdb, lldb, nawk, m4, dc]
  - {kind: interpreter, names: [sqlite, psql, mysql], finds: ["-"]}
  - kind: interpreter
    names: [ed, ex, vi, vim, nvim, emacs]
    code_options: [-c, --cmd, -S, -s, -u, -l, --load, --script, --eval]
  - kind: notebook
    names: [jupyter, jupyter-nbconvert, jupyter-execute, jupyter-run, jupyter-lab, jupyter-notebook, jupyter-console,
            ipython, papermill, marimo, quarto]
  - kind: build
    names: [ctest, xcodebuild, dotnet, msbuild, go, rustc, cc, c++, gcc, g++, clang, clang++]
  - {kind: build, names: [make, gmake, nmake], finds: [Makefile, makefile, GNUmakefile]}
  - {kind: build, names: [cmake], finds: [CMakeLists.txt]}
  - {kind: build, names: [cargo], finds: [Cargo.toml, build.rs, main.rs, lib.rs]}
  - {kind: build, names: [gradle, gradlew, mvn, ant], finds: [build.gradle, build.gradle.kts, pom.xml, build.xml]}
  - {kind: build, names: [pytest, tox], finds: [conftest.py, tox.ini]}
  - kind: build
    names: [ninja, meson, bazel, bazelisk, scons, xmake, just]
    finds: [build.ninja, meson.build, BUILD, BUILD.bazel, SConstruct, xmake.lua, justfile]
  - kind: package
    names: [conda, mamba, micromamba, gem, cpan, cpanm, luarocks, apt, apt-get, dpkg, dnf, yum, rpm, zypper, pacman, apk,
            brew, snap, flatpak, choco, winget]
  - {kind: package, names: [pip, pipx, uv, uvx, poetry], finds: [setup.py, pyproject.toml]}
  - {kind: package, names: [npm, npx, pnpm, yarn], finds: [package.json]}
  - kind: package
    names: [bundle, composer, conan, vcpkg]
    finds: [Gemfile, composer.json, conanfile.py, conanfile.txt, vcpkg.json]
  - kind: browser
    names: [chromium, chromium-browser, chrome, google-chrome, google-chrome-stable, msedge, microsoft-edge, brave,
            brave-browser, firefox, firefox-esr, chromedriver, geckodriver, playwright, phantomjs, wkhtmltopdf]
  - kind: launcher
    names: [env, sudo, doas, pkexec, nice, ionice, nohup, setsid, stdbuf, time, timeout, taskset, chroot, unshare,
            flock, xargs, busybox, strace, bwrap, firejail, nsenter, setpriv, runuser, chrt, prlimit, watch, script,
            parallel, ltrace, valgrind, systemd-run, docker, podman]
  - kind: plain
    names: [git]
    code_options: [-c, --config, --config-env, --exec-path, --upload-pack, --receive-pack, --exec, --extcmd, --template,
                   --open-files-in-pager, --git-dir]
    command_words: [config, bisect, foreach, filter-branch, difftool, mergetool, -x]
    value_options: [--grep, --author, --message, commit -m, commit -am, tag -m, merge -m, stash -m, notes -m]
  - kind: plain
    names: [find]
    code_options: [-exec, -execdir, -ok, -okdir]
    command_words: [-exec, -execdir, -ok, -okdir]
    value_options: [-name, -iname, -path, -ipath, -regex, -iregex, -mtime, -mmin, -size, -perm]
  - kind: plain
    names: [fd, fdfind]
    code_options: [-x, -X, --exec, --exec-batch]
    command_words: [-x, -X, --exec, --exec-batch]
  - kind: plain
    names: [tar]
    code_options: [-I, -F, --use-compress-program, --to-command, --checkpoint-action, --info-script,
                   --new-volume-script, --rsh-command, --rmt-command]
  - {kind: plain, names: [rg], code_options: [--pre, --hostname-bin], value_options: [-e, --regexp, -g, --glob]}
  - {kind: plain, names: [grep, egrep, fgrep], value_options: [-e, --regexp, --include, --exclude]}
  - {kind: plain, names: [sort], code_options: [--compress-program]}
  - {kind: plain, names: [split], code_options: [--filter]}
  - {kind: plain, names: [zip], code_options: [-TT, --unzip-command]}
  - {kind: plain, names: [rsync], code_options: [-e, --rsh, --rsync-path]}
  - {kind: plain, names: [scp, sftp], code_options: [-S, -o, -F, -D]}
  - {kind: plain, names: [curl], code_options: [-K, --config, --engine]}
  - {kind: plain, names: [wget], code_options: [-e, --execute, --config, --use-askpass]}
  - {kind: plain, names: [man], code_options: [-P, --pager, -H, --html, -C, --config-file]}
  - {kind: plain, names: [pandoc], code_options: [-F, --filter, -L, --lua-filter, --pdf-engine, -d, --defaults]}
