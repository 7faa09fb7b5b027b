# Libraries that start programs and open files: Boost, reproc, libuv, GLib, POCO and several small ones.
version: 1
sinks:
  - {rule: path, args: 0, in: boost::filesystem::basic_ifstream boost::filesystem::basic_ofstream
      boost::filesystem::basic_fstream Poco::FileInputStream Poco::FileOutputStream Poco::FileStream
      Poco::DirectoryIterator, function: constructor open}
  - {rule: path, args: 0, in: Poco::File, function: copyTo moveTo renameTo linkTo}
  - {rule: path, args: this, in: Poco::File,
     function: copyTo moveTo renameTo linkTo remove list createFile createDirectory createDirectories setSize}
  - {rule: path, args: 2, in: "::", function: uv_fs_open uv_fs_unlink uv_fs_mkdir uv_fs_rmdir uv_fs_scandir uv_fs_opendir
      uv_fs_chmod uv_fs_readlink}
  - {rule: path, args: [2, 3], in: "::", function: uv_fs_rename uv_fs_copyfile uv_fs_link uv_fs_symlink}
  - {rule: path, args: 0, in: "::", function: g_file_get_contents g_file_set_contents g_dir_open g_mkdir_with_parents g_unlink
      g_rmdir g_fopen g_open g_remove g_mkdir g_chdir g_file_new_for_path g_spawn_sync g_spawn_async g_spawn_async_with_pipes uv_chdir}
  - {rule: browser, args: 0, function: "::g_app_info_launch_default_for_uri"}
  - {rule: path, args: 0, function: process::process_start_dir::process_start_dir subprocess::cwd::cwd subprocess::RunBuilder::cwd}
  - {rule: exec, args: 0, function: process::process_environment::process_environment subprocess::environment::environment}
  - {rule: path, args: 1, function: TinyProcessLib::Process::Process}
  - {rule: exec, args: 2, function: "::subprocess_create_ex"}
  - {rule: exec, args: 2, in: "::", function: g_spawn_sync g_spawn_async g_spawn_async_with_pipes}
  - {rule: exec, args: [0, 1], function: "::g_setenv ::uv_os_setenv Poco::Environment::set"}
  - {rule: template, args: 0, in: "::", function: g_strdup_printf g_print g_printerr}
  - {rule: eval, args: 0, function: "::g_module_open ::uv_dlopen Poco::SharedLibrary::SharedLibrary Poco::SharedLibrary::load
      boost::dll::shared_library::shared_library"}

models:
  - in: boost::process boost::process::v1
    functions:
      system spawn child::child: spawn(either(stdin, a1.handle, a2.handle, a3.handle, a4.handle), a0, a1..)
      async_system: spawn(stdin, a2, a3..)
      ? system@shell_,* system@_,shell_,* system@_,_,shell_,* system@_,_,_,shell_,* spawn@shell_,* spawn@_,shell_,*
        child::child@shell_,* child::child@_,shell_,* child::child@_,_,shell_,* child::child@_,_,_,shell_,*
      : sink(shell, text(a0..))
      search_path: return text(a0)
      detail::exe_::operator= detail::exe_::operator() detail::cmd_::operator= detail::cmd_::operator(): return text(a0)
      detail::args_::operator= detail::args_::operator() detail::args_::operator+=: return a0
      detail::shell_::operator(): return '/bin/sh'
      detail::start_dir_::operator= detail::start_dir_::operator(): sink(path, a0); return text()
      detail::std_out_::operator> detail::std_out_::operator=: return text()
      detail::std_in_::operator< detail::std_in_::operator=: result = text(); result.handle = a0.handle
      basic_opstream::basic_opstream: this.handle = token()
  - in: boost::process boost::process::v2
    functions:
      ? basic_process::basic_process posix::default_launcher::operator() windows::default_launcher::operator()
        process::process
      : spawn(stdin, a1, a2)
      basic_popen::basic_popen popen::popen: this.handle = token(); spawn(this.handle, a1, a2)
      environment::find_executable: return text(a0)
  - in: boost::filesystem::basic_ofstream boost::filesystem::basic_ifstream boost::filesystem::basic_fstream
      Poco::FileOutputStream Poco::FileInputStream Poco::FileStream
    functions:
      constructor open: this = unknown; this.handle = text(a0)

  - in: reproc::arguments
    functions:
      constructor: this = a0
      constructor@pointer: this[] |= each(a0)
  - in: reproc reproc::process
    functions:
      start run: >-
        this.handle = token(); spawn(this.handle, a0[0], a0); sink(path, a1.'reproc::options::working_directory')
      write: write(this.handle, a0)
  - in: Poco::Process
    functions:
      launch: spawn(stdin, a0, a1)
      launch@_,_,std::basic_string,*: spawn(stdin, a0, a1); sink(path, a2)
  - in: Poco::File Poco::Path
    functions:
      constructor@_: this = text(a0)
      path toString: return text(this)
      copyTo moveTo renameTo linkTo list: nothing

  - in: "::"
    functions:
      reproc_start: (*a0).handle = token(); spawn((*a0).handle, *a1, a1); sink(path, a2.'reproc_options::working_directory')
      reproc_write: write((*a0).handle, a1)
      reproc_run reproc_run_ex: spawn(stdin, *a0, a0); sink(path, a1.'reproc_options::working_directory')
      subprocess_create subprocess_create_ex: (*last).handle = token(); spawn((*last).handle, *a0, a0)
      subprocess_stdin: result.handle = (*a0).handle
      g_subprocess_newv: result.handle = token(); spawn(result.handle, *a0, a0)
      uv_spawn: >-
        spawn(stdin, (*a2).'uv_process_options_s::file', array((*a2).'uv_process_options_s::args'));
        sink(path, (*a2).'uv_process_options_s::cwd'); sink(exec, array((*a2).'uv_process_options_s::env'))
      uv_queue_work: later(a2, a1); later(a3, a1)
      uv_run: wait()
      g_spawn_sync g_spawn_async g_spawn_async_with_pipes g_subprocess_launcher_spawnv: spawn(stdin, *a1, a1)
      g_subprocess_new g_subprocess_launcher_spawn: result.handle = token(); spawn(result.handle, a2, a3..)
      g_subprocess_communicate g_subprocess_communicate_utf8: write(a0.handle, a1)
      g_spawn_command_line_sync g_spawn_command_line_async: spawn(stdin, a0)
      g_malloc g_malloc0 g_malloc_n g_malloc0_n: return new()
      g_file_set_contents: write(a0, a1)
      g_file_get_contents: "*a1 = unknown"
      g_strdup g_strndup g_strdup_inline g_string_new: return new(text(a0))
      g_strconcat: return new(chars(a0..))
      g_strdup_printf g_strdup_vprintf: return new(printf(a0, a1..))
      g_string_append: "*a0 += a1; return a0"
      g_string_append_printf: "*a0 += printf(a1, a2..)"
      g_string_printf: "*a0 = printf(a1, a2..)"
      g_string_free: return a0
      g_idle_add: later(a0, a1)
      g_timeout_add g_thread_new: later(a1, a2)
      g_free: nothing

  # Several small libraries share this namespace. A command is one line or a list, and options follow it.
  - in: subprocess
    functions:
      ? run call check_output check_call capture_run Popen::Popen RunBuilder::RunBuilder
      : this.handle = token(); spawn(this.handle, a0[0], a0); sink(path, a1.'subprocess::RunOptions::cwd')
      ? run@std::basic_string,* call@std::basic_string,* check_output@std::basic_string,* Popen::Popen@std::basic_string,*
        run@c_string,* call@c_string,* check_output@c_string,* Popen::Popen@c_string,*
      : this.handle = token(); spawn(this.handle, a0)
      ? run@std::basic_string,std::basic_string,* run@c_string,std::basic_string,* run@c_string,c_string,*
      : spawn(stdin, a0, a1..)
      ? call@_,shell,* call@_,_,shell,* check_output@_,shell,* check_output@_,_,shell,* Popen::Popen@_,shell,*
        Popen::Popen@_,_,shell,* Popen::Popen@_,_,_,shell,* Popen::Popen@_,_,_,_,shell,*
      : this.handle = token(); sink(shell, a0, this.handle)
      Popen::send Popen::communicate: write(this.handle, a0)
      run@Popen,*: nothing
  - in: TinyProcessLib::Process
    functions:
      constructor: this.handle = token(); sink(shell, a0, this.handle); later(a2, unknown); later(a3, unknown)
      constructor@std::vector,*: this.handle = token(); spawn(this.handle, a0[0], a0); later(a2, unknown); later(a3, unknown)
      write: write(this.handle, a0)
      get_exit_status: wait()
