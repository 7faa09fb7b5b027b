// Qt's strings, containers and JSON keep text apart by position and by key.
#include <QtCore/QHash>
#include <QtCore/QJsonArray>
#include <QtCore/QJsonDocument>
#include <QtCore/QJsonObject>
#include <QtCore/QMap>
#include <QtCore/QSet>
#include <QtCore/QSharedPointer>
#include <QtCore/QStringBuilder>
#include <QtCore/QVariant>
#include <cstdlib>

QByteArray receive();

static QString model_text() {
  const QJsonObject call = QJsonDocument::fromJson(receive()).object();
  return call.value(QStringLiteral("arguments")).toObject()["text"].toString();
}

void strings() {
  const QString text = model_text();
  std::system(qPrintable(QStringLiteral("ls %1").arg(text)));               // expect: shell
  std::system(qPrintable(QStringLiteral("head -%1").arg(text.size())));     // clean
  std::system(qPrintable(QString(QLatin1String("ls ") % text % ' ')));      // expect: shell
  std::system(("ls " + text.trimmed().toLower()).toUtf8().constData());     // expect: shell
  std::system(("head -" + QString::number(text.toInt())).toUtf8().data());  // clean
  std::system(qPrintable(QString("ls DIR").replace("DIR", text)));          // expect: shell
  std::system(qPrintable(QString("ls DIR").remove(text)));                  // clean
  QString copy;
  for (const QChar c : text) copy += c;
  std::system(copy.toStdString().c_str());  // expect: shell
  copy = "ls";
  std::system(copy.toStdString().c_str());                           // clean
  if (text == QLatin1String("date")) std::system(qPrintable(text));  // clean
}

struct Step {
  QString command, label;
};

void lists() {
  const QString text = model_text();
  QStringList words;
  words << "ls" << text;
  std::system(qPrintable(words.at(1)));                                 // expect: shell
  std::system(qPrintable(words.first()));                               // clean
  std::system(qPrintable(words.join(' ')));                             // expect: shell
  foreach (const QString& word, words) std::system(qPrintable(word));   // expect: shell
  for (const auto& word : text.split(' ')) std::system(qPrintable(word));  // expect: shell
  QList<Step> steps;
  steps.append({text, "first"});
  for (const Step& step : steps) {
    std::system(qPrintable(step.command));  // expect: shell
    std::system(qPrintable(step.label));    // clean
  }
  const QSet<QString> allowed{"date", "uptime"};
  if (allowed.contains(text)) std::system(qPrintable(text));   // clean
  if (!allowed.contains(text)) std::system(qPrintable(text));  // expect: shell
}

void maps() {
  const QString text = model_text();
  QMap<QString, QString> table{{"when", "date"}};
  std::system(qPrintable(table.value(text)));        // clean
  std::system(qPrintable(table[text]));              // clean
  std::system(qPrintable(table.value("who", text)));  // expect: shell
  const QHash<QString, QString> given{{"command", text}, {"shell", "sh"}};
  std::system(qPrintable(given["command"]));  // expect: shell
  std::system(qPrintable(given["shell"]));  // clean
  QHash<QString, int> counts;
  counts.insert(text, 1);
  for (auto it = counts.begin(); it != counts.end(); ++it) std::system(qPrintable(it.key()));  // expect: shell
  QHash<QString, int> seen;
  ++seen[text];
  std::system(qPrintable(seen.keys().first()));  // expect: shell
  QVariantMap options;
  options["command"] = text;
  options["shell"] = "sh";
  std::system(qPrintable(options.value("command").toString()));                         // expect: shell
  std::system(qPrintable(QJsonObject::fromVariantMap(options)["shell"].toString()));  // clean
}

void documents() {
  QJsonObject object{{"fixed", "date"}};
  object["given"] = model_text();
  std::system(qPrintable(object["given"].toString()));   // expect: shell
  std::system(qPrintable(object["fixed"].toString()));   // clean
  const QJsonObject outer{{"inner", object}};
  std::system(qPrintable(outer["inner"]["given"].toString()));  // expect: shell
  std::system(qPrintable(outer["inner"]["fixed"].toString()));  // clean
  QJsonArray array;
  array.append(object);
  for (const QJsonValue& each : array) {
    std::system(qPrintable(each["given"].toString()));  // expect: shell
    std::system(qPrintable(each["fixed"].toString()));  // clean
  }
  QJsonObject request = QJsonDocument::fromJson(receive()).object();
  request["arguments"] = "date";
  std::system(qPrintable(request["arguments"].toString()));  // clean
}

void replies() {
  QJsonObject reply = QJsonDocument::fromJson(receive()).object();
  const QJsonObject message = reply["choices"].toArray()[0].toObject()["message"].toObject();
  std::system(qPrintable(message["content"].toString()));  // expect: shell
  std::system(qPrintable(reply["model"].toString()));      // clean
}

void pointers() {
  const auto step = QSharedPointer<Step>::create();
  step->command = model_text();
  std::system(qPrintable(step->command));  // expect: shell
  std::system(qPrintable(step->label));    // clean
}

void between_objects() {
  QJsonObject call = QJsonDocument::fromJson(receive()).object(), job{{"fixed", "date"}};
  job["line"] = call["arguments"];
  std::system(qPrintable(job["line"].toString()));   // expect: shell
  std::system(qPrintable(job["fixed"].toString()));  // clean
}

static QMap<QString, std::function<void(QString)>> handlers;

void install() {
  handlers.insert("run", [](QString line) { std::system(qPrintable(line)); });  // expect: shell
}

void through_an_iterator(const QJsonObject& call) { handlers.find("run").value()(call["arguments"].toString()); }
