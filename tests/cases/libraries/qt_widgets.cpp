// Model text is shown in one widget, and a path is read from another.
#include <QtWidgets>
class Window : public QWidget { Q_OBJECT
 public:
  Window() { auto* layout = new QVBoxLayout(this); output = new QTextEdit(this); folder = new QLineEdit(this); layout->addWidget(output); layout->addWidget(folder); }
  void receive(const QByteArray& reply) {
    const QString text = QJsonDocument::fromJson(reply)["message"]["content"].toString();
    QTextCursor cursor = output->textCursor(); cursor.insertText(text); output->setTextCursor(cursor);
    setWindowTitle(text); QMessageBox::information(this, "Reply", text); new QLabel(text, this);
    QSettings settings; settings.setValue("last", text);
    QFile::remove(settings.value("log").toString());
  }
  void save() {
    QFile::remove(folder->text());
    QFile::remove(QFileDialog::getSaveFileName(this, "Save"));
    QFile::remove(QInputDialog::getText(this, "Name", "Name"));
    QFile::remove(log);
    QFile::remove(output->toPlainText());  // expect: path
  }
 private:
  QTextEdit* output; QLineEdit* folder; QString log = "log";
};
int main(int, char** argv) { Window w; w.receive(argv[1]); w.save(); }
