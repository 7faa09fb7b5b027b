# The C library and POSIX. A descriptor or FILE keeps the name of its file in the slot `handle`.
version: 1
sinks:
  - {in: "::", rule: path, args: 0, function: open open64 creat creat64 fopen fopen64 freopen opendir scandir mkdir rmdir
      remove unlink chdir chroot chmod chown lchown truncate mkfifo mknod utime utimes glob ftw nftw fts_open readlink
      mkstemp mkstemps mkostemp mkdtemp rename link symlink _wfopen _open _mkdir _chdir _unlink freopen64 fts64_open ftw64
      nftw64 glob64 scandir64 truncate64 lchmod lutimes mkostemps setxattr lsetxattr removexattr lremovexattr}
  - {in: "::", rule: path, args: 1, function: openat openat64 mkdirat unlinkat fchmodat fchownat readlinkat scandirat
      renameat renameat2 linkat rename link symlink fopen_s _wfopen_s inotify_add_watch mkfifoat mknodat utimensat}
  - {in: "::", rule: path, args: 2, function: posix_spawn_file_actions_addopen}
  - {in: "::", rule: path, args: 3, function: renameat renameat2 linkat}
  - {in: "::", rule: path, args: [0, 2], function: symlinkat}
  - {in: "::", rule: template, args: 0, function: printf vprintf wprintf vwprintf warnx vwarnx}
  - {in: "::", rule: template, args: 0, function: "warn@c_string,*"}
  - {in: "::", rule: template, args: 1, function: "err@number,c_string,*"}
  - {in: "::", rule: template, args: 1, function: fprintf vfprintf dprintf vdprintf sprintf vsprintf asprintf vasprintf
      syslog vsyslog fwprintf vfwprintf errx verrx}
  - {in: "::", rule: template, args: 2, function: snprintf vsnprintf swprintf vswprintf}
  - {in: "::", rule: exec, args: 0, function: putenv}
  - {in: "::", rule: exec, args: [0, 1], function: setenv}
  - {in: "::", rule: exec, args: 2, function: execve execvpe fexecve}
  - {in: "::", rule: exec, args: 3, function: execveat}
  - {in: "::", rule: exec, args: 5, function: posix_spawn posix_spawnp}
  - {in: "::", rule: shell, args: 0, function: wordexp}
  - {in: "::", rule: eval, args: 0, function: dlopen}
  - {in: "::", rule: eval, args: 1, function: dlmopen}
  - {in: "::", rule: network, args: 0, function: getaddrinfo gethostbyname gethostbyname2 gethostbyname_r
      gethostbyname2_r}
  - {in: "::", rule: path, args: 1, function: posix_spawn_file_actions_addchdir_np}

sources:
  - {process: true, what: the command line, override: "::main", parameter: [1, 2]}
  - {process: true, what: the environment, in: "::", function: getenv secure_getenv}
  - {process: true, what: the environment, variable: "::environ"}
  - {process: true, what: the command line, variable: "::optarg"}
  - {process: true, what: input, in: "::", function: fgets gets fgetws fgets_unlocked, taints: [0, return]}
  - {process: true, what: input, in: "::", function: fread fread_unlocked getline getdelim, taints: 0}
  - {process: true, what: input, in: "::", taints: 1,
     function: read pread pread64 recv recvfrom recvmsg readv mq_receive mq_timedreceive msgrcv SSL_read}
  - {process: true, what: input, in: "::", function: scanf wscanf, taints: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
  - {process: true, what: input, in: "::", function: fscanf fwscanf, taints: [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]}
  - {process: true, what: input, in: "::", function: readline getchar fgetc getc getchar_unlocked fgetc_unlocked
      getc_unlocked getwchar fgetwc getwc getpass mmap mmap64 readdir readdir64}

fields:
  - {field: dirent::d_name passwd::pw_dir, is: content}

models:
  - in: "::"
    functions:
      system _wsystem: sink(shell, a0, stdin)
      popen _popen _wpopen: result.handle = token(); sink(shell, a0, result.handle)
      execl execlp execle: spawn(stdin, a0, a1..)
      execv execvp execve execvpe _execv _execvp: spawn(stdin, a0, a1)
      execveat: spawn(stdin, a1, a2)
      fexecve: spawn(stdin, a0.handle, a1)
      memfd_create: result.handle = token()
      posix_spawn posix_spawnp: spawn((*a2).handle, a1, a4)
      posix_spawn_file_actions_adddup2: (*a0).handle |= a1.handle
      dlopen: runs(eval, a0)
      pipe pipe2: result.handle = token(); each(a0).handle = result.handle
      socketpair: result.handle = token(); each(a3).handle = result.handle
      forkpty: (*a0).handle = token(); stdin |= (*a0).handle
      openpty: (*a0).handle = token(); (*a1).handle = (*a0).handle
      login_tty: stdin |= a0.handle
      # A stream in memory keeps the buffer that it fills in the slot `memory`, or the text that it reads in `held`.
      open_memstream: "*a0 = new(''); result.memory = *a0"
      fmemopen: result.held = text(a0)
      dup2 dup3: stdin |= a0.handle
      dup fdopen fileno: result.handle = a0.handle
      open open64 creat creat64 fopen fopen64 freopen: result.handle = text(a0)
      openat openat64: result.handle = text(unknown, '/', a1)
      mkstemp mkstemps mkostemp: "*a0 = text(token(), part(*a0)); result.handle = text(a0)"
      mkdtemp mktemp: "*a0 = text(token(), part(*a0)); return a0"
      tmpnam tempnam: result = token(); *a0 = result
      rename link symlink: copy_file(a0, a1)
      write pwrite writev: write(a0.handle, a1)
      fwrite: write(a3.handle, a0); *a3.memory += a0
      fputs fputws: write(a1.handle, a0); *a1.memory += a0
      fputc putc: write(a1.handle, part(a0))
      fprintf vfprintf dprintf vdprintf: write(a0.handle, printf(a1, a2..)); *a0.memory += printf(a1, a2..)
      gets getcwd: "*a0 = unknown; return a0"
      fgets: "*a0 = mix(a2.held, unknown); return a0"
      fgetc getc fgetc_unlocked getc_unlocked fgetwc getwc: return part(a0.held)
      fread: "*a0 |= mix(a3.held, unknown)"
      read pread recv recvfrom SSL_read: "*a1 |= unknown"
      getline getdelim: "*a0 = new(mix(last.held, unknown))"
      opendir: return new(mix(a0))
      readdir readdir64: return new(text(part(*a0), unknown))
      realpath: result = new(mix(a0)); *a1 = *result
      pthread_create: (*a0).handle = later(a2, a3)
      pthread_join: wait(); *a1 = a0.handle
      pthread_setspecific tss_set: a0.handle |= a1
      pthread_getspecific tss_get: return a0.handle
      thrd_create: later(a1, a2)
      pthread_cond_wait pthread_cond_timedwait sem_wait cnd_wait thrd_join: wait()
      qsort: each(a0) |= each(a0); call(a3, a0, a0)
      bsearch lfind: return &each(a1)
      hsearch: stdin.table |= a0; return &stdin.table
      dlsym: return method(a1)

      malloc calloc alloca __builtin_alloca aligned_alloc: return new()
      realloc reallocarray: return either(a0, new(*a0))
      strdup wcsdup _strdup strndup: return new(text(a0))
      strcpy strncpy strlcpy wcscpy wcsncpy __builtin_strcpy: "*a0 = text(a1); return a0"
      stpcpy stpncpy wcpcpy: "*a0 = text(a1); return &part(*a0)"
      mempcpy: "*a0 |= *a1; return &part(*a0)"
      strcpy_s strncpy_s: "*a0 = text(a2)"
      strcat strncat strlcat wcscat wcsncat: "*a0 += a1; return a0"
      memcpy memmove wmemcpy __builtin_memcpy: "*a0 |= *a1; return a0"
      memset bzero explicit_bzero: "*a0 = ''; return a0"
      sprintf vsprintf: "*a0 = printf(a1, a2..)"
      snprintf vsnprintf swprintf vswprintf sprintf_s: "*a0 = printf(a2, a3..)"
      asprintf vasprintf: "*a0 = new(printf(a1, a2..))"
      strchr strrchr strpbrk memchr memrchr strchrnul wcschr wcsrchr: search(a0, ''); return &part(*a0)
      strstr strcasestr wcsstr: search(a0, a1); return &part(*a0)
      basename dirname __xpg_basename: return new(mix(a0))
      strtok: stdin.tokens |= text(a0); return new(mix(stdin.tokens))
      strtok_r: "*a2 |= mix(a0); return new(mix(*a2))"
      strsep: return new(mix(**a0))
      tolower toupper towlower towupper: return part(a0)
      strcmp wcscmp strcoll strcasecmp: return differ(a0, a1)
      strncmp strncasecmp memcmp strspn strcspn fnmatch: search(a0, '')
      iconv: "**a3 |= mix(**a1)"
      readline: return new(unknown)
      strftime: "*a0 = mix(a2)"
      getenv secure_getenv strerror dlerror: return unknown
      ? strlen strnlen wcslen atoi atol atoll atof free fclose pclose close closedir fflush fseek ftell rewind feof ferror
        send printf vprintf puts perror syslog vsyslog stat lstat fstat fstatat
        access faccessat chmod mkdir mkdirat unlink remove waitpid kill fcntl ioctl poll select time regcomp
        regexec setenv putenv getaddrinfo __assert_fail pthread_mutex_lock pthread_mutex_unlock pthread_cond_signal
      : nothing
      strtol strtoul: "*a1 = &part(*a0); return hex(a0, a2)"
      strtoll strtoull strtod strtof: "*a1 = &part(*a0)"
