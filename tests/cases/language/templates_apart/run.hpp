// partly parsed: a template is defined in one file and used in another; a signature names an absent type.
#include <string>
template <class T> int run(const T& line);
template <class T> struct Box { T line; int go(); };
struct Options;
int with_options(const std::string& line, const Options* options);
