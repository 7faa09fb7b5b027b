// A DevTools message that is built with Qt's JSON, and converted to a QString on its way.
#include <QJsonDocument>
#include <QJsonObject>

std::string common_detokenize();
void send(const QString& message);

void dev_tools() {
  const QString text = QString::fromStdString(common_detokenize());
  const QJsonObject given{{"method", "Runtime.evaluate"}, {"params", QJsonObject{{"expression", text}}}};
  const QJsonObject fixed{{"method", "Runtime.evaluate"}, {"id", text}, {"params", QJsonObject{{"expression", "1"}}}};
  send(QJsonDocument(given).toJson());                     // expect: browser
  send(QString::fromUtf8(QJsonDocument(given).toJson()));  // expect: browser
  send(QJsonDocument(fixed).toJson());                     // clean
}
