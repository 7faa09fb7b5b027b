// Qt's files, processes, signals, SQL and network requests.
#include <QtConcurrent/qtconcurrentrun.h>

#include <QtCore/QDir>
#include <QtCore/QJsonDocument>
#include <QtCore/QJsonObject>
#include <QtCore/QProcess>
#include <QtCore/QTemporaryFile>
#include <QtCore/QTextStream>
#include <QtCore/QTimer>
#include <QtCore/QUrlQuery>
#include <QtNetwork/QNetworkAccessManager>
#include <QtNetwork/QNetworkReply>
#include <QtSql/QSqlQuery>

QByteArray receive();

static QString model_text() { return QJsonDocument::fromJson(receive())["arguments"]["text"].toString(); }

void files() {
  const QString text = model_text();
  QFile named(QDir("/srv").filePath(text));
  named.open(QIODevice::ReadOnly);              // expect: path
  QProcess::execute(named.readAll(), {"now"});  // clean
  QFile fixed("/srv/notes");
  fixed.open(QIODevice::WriteOnly);  // clean
  fixed.write(text.toUtf8());
  fixed.remove();                                 // clean
  QFile::copy("/srv/notes", text);                // expect: path
  QDir().mkpath(QFileInfo(text).absolutePath());  // expect: path
  QDir(text).entryList();                         // expect: path
  QDir("/srv").entryList({text});                 // clean
}

void processes() {
  const QString text = model_text();
  QProcess process;
  process.start("sh", QStringList() << "-c" << text);  // expect: shell
  process.start("grep", {text, "notes"});              // expect: exec
  process.start("sh", {"-c", "date"});                 // clean
  process.startCommand("ls " + text);                  // expect: exec
  QProcess::startDetached(text);                       // expect: exec
  QProcess staged;
  staged.setProgram("bash");
  staged.setArguments({"-c", text});
  staged.start();  // expect: shell
  staged.setArguments({"-c", "date"});
  staged.start();  // clean
}

void scripts() {
  QTemporaryFile script;
  script.open();
  QTextStream(&script) << "import os" << Qt::endl << model_text();
  QProcess::execute("python3", {script.fileName()});  // expect: eval
  QProcess::execute("wc", {script.fileName()});       // clean
  QProcess python;
  python.start("python3");  // expect: eval
  python.write(model_text().toUtf8());
  QProcess counter;
  counter.start("wc");  // clean
  counter.write(model_text().toUtf8());
}

class Agent : public QObject {
  Q_OBJECT
 public:
  Agent() {
    connect(this, &Agent::asked, this, &Agent::run);
    connect(this, &Agent::ticked, this, [](const QString& name) { QProcess::execute(name); });  // clean
    connect(this, SIGNAL(asked(QString)), this, SLOT(run_by_name(QString)));
  }
  void ask() {
    const QString text = model_text();
    emit asked(text);
    emit ticked("date");
    QTimer::singleShot(0, this, [text] { QProcess::execute(text); });    // expect: exec
    QMetaObject::invokeMethod(this, [text] { QProcess::execute(text); });  // expect: exec
    QMetaObject::invokeMethod(this, "invoked", Qt::QueuedConnection, Q_ARG(QString, text), Q_ARG(QString, "date"));
    QProcess::execute(QtConcurrent::run([text] { return text; }).result());             // expect: exec
    QProcess::execute(QtConcurrent::run([text] { return QString("date"); }).result());  // clean
  }

 signals:
  void asked(const QString& text);
  void ticked(const QString& name);

 private slots:
  void run(const QString& text) { QProcess::execute(text); }          // expect: exec
  void run_by_name(const QString& text) { QProcess::execute(text); }  // expect: exec
  void invoked(const QString& text, const QString& fixed) {
    QProcess::execute(text);   // expect: exec
    QProcess::execute(fixed);  // clean
  }
};

void statements() {
  QSqlQuery query;
  query.exec(QString("SELECT * FROM notes WHERE name = '%1'").arg(model_text()));  // expect: sql
  query.prepare("SELECT command FROM notes WHERE name = ?");                       // clean
  query.addBindValue(model_text());
  query.exec();                                  // clean
  QProcess::execute(query.value(0).toString());  // clean
}

void requests(QNetworkAccessManager& network) {
  const QString text = model_text();
  network.get(QNetworkRequest(QUrl(text)));  // expect: network
  QUrl url("https://example.org/search");
  url.setQuery(QUrlQuery{{"q", text}});
  QNetworkRequest request(url);
  request.setRawHeader("X-Note", text.toUtf8());
  QNetworkReply* reply = network.post(request, text.toUtf8());  // clean
  QProcess::execute(reply->readAll());                          // clean
  url.setHost(text);
  network.get(QNetworkRequest(url));  // expect: network
}
