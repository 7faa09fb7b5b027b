// partly parsed: a missing header defines the macros that stand in each place of a declaration.
#include <absent/base.h>

#include <cstdlib>
#include <string>

using std::string;

ABSENT_BEGIN_NAMESPACE

class ABSENT_EXPORT Runner {
  ABSENT_OBJECT
  ABSENT_PROPERTY(int size READ size)

 public:
  ABSENT_EXPLICIT Runner(const string& line) { std::system(line.c_str()); }  // expect: shell
  ABSENT_NODISCARD absent::Status before_type(const string& line) {
    std::system(line.c_str());  // expect: shell
    return {};
  }
  void WINAPI before_name(const string& line) { std::system(line.c_str()); }                 // expect: shell
  STATUS CALLBACK both_unknown(const string& line) { return std::system(line.c_str()); }     // expect: shell
  void after(const string& line) const ABSENT_NOEXCEPT { std::system(line.c_str()); }        // expect: shell
  void after_with_arguments(const string& line) LOCKS(lock_) { std::system(line.c_str()); }  // expect: shell
  void on_parameters(IN const string& line, _In_opt_ absent::Options* options, ABSENT_UNUSED int count = 0) {
    std::system(line.c_str());  // expect: shell
  }
  DEPRECATED("use after") void with_reason(const string& line) { std::system(line.c_str()); }  // expect: shell
  __declspec(noinline) void of_windows(const string& line) { std::system(line.c_str()); }      // expect: shell
  void WINAPI fixed(IN const string& line) ABSENT_NOEXCEPT { std::system(line.c_str()); }

  void keep(const string& line) { kept_ = line; }
  void use_members() {
    std::system(kept_.c_str());  // expect: shell
    std::system(editor_.c_str());
  }

 private:
  STATUS status_;
  string kept_ GUARDED_BY(lock_);
  string editor_ GUARDED_BY(lock_);
};

extern "C" ABSENT_API void exported(const char* line) { std::system(line); }  // expect: shell

ABSENT_END_NAMESPACE

ABSENT_MAIN(server, "A server") {
  const string line = absent::read_request()["params"]["arguments"]["line"].get<string>();
  Runner runner(line);
  runner.before_type(line);
  runner.before_name(line);
  runner.both_unknown(line);
  runner.after(line);
  runner.after_with_arguments(line);
  runner.on_parameters(line, nullptr);
  runner.with_reason(line);
  runner.of_windows(line);
  runner.fixed("ls");
  runner.keep(line);
  runner.use_members();
  exported(line.c_str());
}
