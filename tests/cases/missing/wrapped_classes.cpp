// partly parsed: own objects are held by a missing library's pointers and containers.
#include <absent/base.h>

#include <cstdlib>
#include <string>

using std::string;

struct Runner {
  void held(const string& line) { std::system(line.c_str()); }  // expect: shell
  void made(const string& line) { std::system(line.c_str()); }  // expect: shell
  void fixed(const string& line) { std::system(line.c_str()); }
  void run_members() {
    std::system(kept.c_str());  // expect: shell
    std::system(editor.c_str());
  }
  string kept, editor;
};

struct Step {
  virtual void take(const string& line) = 0;
};
struct ShellStep : Step {
  void take(const string& line) override { std::system(line.c_str()); }  // expect: shell
};

// No missing template holds it, so a call of `send` on an unknown object is not this.
struct Mailer {
  void send(const string& line) { std::system(line.c_str()); }
};

// Its base has a `send` too. What it shows does not come back, but what it stores does.
struct Panel : absent::Widget {
  void show(const string& text) {
    console->print(text);
    stream.print(text);
    settings.set("editor", text);
  }
  void edit() {
    std::system(console->read_line().c_str());
    std::system(stream.c_str());             // expect: shell
    std::system(settings.editor().c_str());  // expect: shell
  }
  absent::Console* console;
  absent::StringStream stream;
  absent::Settings settings;
};

// A form's class is defined in a header that the build would write.
namespace Ui {
class Window;
}

void fill(Ui::Window& form, const string& line) {
  form.output->append(line);
  std::system(form.output->text().c_str());  // expect: shell
  std::system(form.folder->text().c_str());
}

void handle(const absent::Json& request, absent::List<absent::Ref<Step>>& steps) {
  const string line = request["arguments"]["line"].get<string>();
  absent::Ref<Runner> runner(new Runner);
  runner->held(line);
  runner->fixed("ls");
  runner->kept = line;
  runner->run_members();
  absent::make_ref<Runner>()->made(line);
  for (auto& step : steps) step->take(line);
  absent::connect().send(line);
  absent::connect().send({line});
  Panel panel;
  panel.send(line);
  panel.show(line);
  panel.edit();
  Ui::Window form;
  fill(form, line);
}
