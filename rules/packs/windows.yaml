# Win32 and Microsoft's C library. Their headers are usually absent, so each name is listed with and without A and W.
version: 1
sinks:
  - {rule: path, args: 0, in: "::", function: CreateFile CreateFileA CreateFileW CreateFile2 DeleteFile DeleteFileA DeleteFileW
      CreateDirectory CreateDirectoryA CreateDirectoryW RemoveDirectory RemoveDirectoryA RemoveDirectoryW FindFirstFile
      FindFirstFileA FindFirstFileW FindFirstFileEx FindFirstFileExA FindFirstFileExW SetCurrentDirectory
      SetCurrentDirectoryA SetCurrentDirectoryW SetFileAttributes SetFileAttributesA SetFileAttributesW _wopen _wmkdir
      _wchdir _wunlink _wremove _rmdir _wrmdir _fsopen _wfsopen _tfopen _findfirst _wfindfirst}
  - {rule: path, args: [0, 1], in: "::", function: CopyFile CopyFileA CopyFileW CopyFileEx CopyFileExA CopyFileExW MoveFile
      MoveFileA MoveFileW MoveFileEx MoveFileExA MoveFileExW ReplaceFile ReplaceFileA ReplaceFileW CreateSymbolicLink
      CreateSymbolicLinkA CreateSymbolicLinkW CreateHardLink CreateHardLinkA CreateHardLinkW _wrename}
  - {rule: path, args: 1, in: "::", function: SHCreateDirectoryEx SHCreateDirectoryExA SHCreateDirectoryExW _sopen_s _wsopen_s}
  - {rule: path, args: 7, in: "::", function: CreateProcess CreateProcessA CreateProcessW}
  - {rule: path, args: 4, in: "::", function: ShellExecute ShellExecuteA ShellExecuteW}
  - {rule: path, args: 2, in: "::", function: URLDownloadToFile URLDownloadToFileA URLDownloadToFileW}
  - {rule: exec, args: 6, in: "::", function: CreateProcess CreateProcessA CreateProcessW}
  - {rule: exec, args: [0, 1], in: "::", function: SetEnvironmentVariable SetEnvironmentVariableA SetEnvironmentVariableW
      _putenv _wputenv _putenv_s _wputenv_s}
  - {rule: eval, args: 0, in: "::", function: LoadLibrary LoadLibraryA LoadLibraryW LoadLibraryEx LoadLibraryExA LoadLibraryExW}
  - {rule: network, args: 1, in: "::", function: WinHttpConnect InternetConnect InternetConnectA InternetConnectW
      InternetOpenUrl InternetOpenUrlA InternetOpenUrlW URLDownloadToFile URLDownloadToFileA URLDownloadToFileW}

models:
  - in: "::"
    functions:
      # The child's standard input is a pipe that was made before it.
      CreateProcess CreateProcessA CreateProcessW: >-
        spawn(either((*a8).'_STARTUPINFOA::hStdInput'.handle, (*a8).'_STARTUPINFOW::hStdInput'.handle,
        (*a8).'untyped::hStdInput'.handle), text(a0, ' ', a1))
      CreateProcessAsUser CreateProcessAsUserA CreateProcessAsUserW: spawn(stdin, text(a1, ' ', a2))
      ShellExecute ShellExecuteA ShellExecuteW: spawn(stdin, text(a2, ' ', a3))
      ShellExecuteEx ShellExecuteExA ShellExecuteExW: >-
        spawn(stdin, text(
        either((*a0).'_SHELLEXECUTEINFOA::lpFile', (*a0).'_SHELLEXECUTEINFOW::lpFile', (*a0).'untyped::lpFile'), ' ',
        either((*a0).'_SHELLEXECUTEINFOA::lpParameters', (*a0).'_SHELLEXECUTEINFOW::lpParameters',
        (*a0).'untyped::lpParameters')))
      WinExec: spawn(stdin, a0)
      _tsystem: sink(shell, a0, stdin)
      _spawnl _spawnlp _wspawnl _wspawnlp: spawn(stdin, a1, a2..)
      _spawnv _spawnvp _spawnve _spawnvpe _wspawnv _wspawnvp: spawn(stdin, a1, a2)
      _execl _execlp _wexecl _wexeclp: spawn(stdin, a0, a1..)
      _wexecv _wexecvp: spawn(stdin, a0, a1)
      CreatePipe: result.handle = token(); (*a0).handle = result.handle; (*a1).handle = result.handle
      CreateFile CreateFileA CreateFileW CreateFile2 _wfopen: result.handle = text(a0)
      fopen_s _wfopen_s: (*a0).handle = text(a1)
      WriteFile: write(a0.handle, a1)
      ReadFile InternetReadFile WinHttpReadData: "*a1 |= unknown"
      GetTempFileName GetTempFileNameA GetTempFileNameW: "*a3 = token()"
      MultiByteToWideChar WideCharToMultiByte: "*a4 |= text(a2)"
      lstrcpy lstrcpyA lstrcpyW: "*a0 = text(a1); return a0"
      lstrcat lstrcatA lstrcatW: "*a0 += a1; return a0"
      wcscpy_s StringCchCopy StringCchCopyA StringCchCopyW: "*a0 = text(last)"
      strcat_s wcscat_s StringCchCat StringCchCatA StringCchCatW: "*a0 += last"
      wsprintf wsprintfA wsprintfW: "*a0 = printf(a1, a2..)"
      _snprintf _snwprintf StringCchPrintf StringCchPrintfA StringCchPrintfW: "*a0 = printf(a2, a3..)"
      HeapAlloc LocalAlloc GlobalAlloc CoTaskMemAlloc: return new()
      CreateThread _beginthreadex: later(a2, a3)
      WaitForSingleObject WaitForMultipleObjects: wait()
      CloseHandle SetHandleInformation WinHttpSendRequest WinHttpWriteData WinHttpAddRequestHeaders: nothing
