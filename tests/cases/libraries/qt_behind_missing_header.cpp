// partly parsed: the missing header would have included QJsonDocument.
#include <absent/plugin.h>

#include <QJsonObject>
#include <cstdlib>

void handle(const QJsonObject& call) {
  QJsonParseError error;
  const QJsonDocument parsed = QJsonDocument::fromJson(call["arguments"].toString().toUtf8(), &error);
  std::system(qPrintable(parsed.object()["line"].toString()));  // expect: shell
  std::system(qPrintable(call["id"].toString()));
}
