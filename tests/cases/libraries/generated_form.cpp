// partly parsed: the class of a form is generated at build time, and each of its widgets has its own text.
#include <QFile>
#include <QWidget>

namespace Ui { class Window; }

std::string common_detokenize();

struct Row { QString* output; };
struct Tab { QString* output; };

class Window : public QWidget {
 public:
  void show_reply() {
    ui->output->setText(QString::fromStdString(common_detokenize()));
    ui->output->installEventFilter(this);
  }
  void save() {
    QFile::remove(ui->folder->text());
    QFile::remove(log);
    QFile::remove(ui->output->text());  // expect: path
  }

 private:
  Ui::Window* ui;
  QString log = "log";
};

QString* first(Row& row, Tab& tab) { return row.output ? row.output : tab.output; }
