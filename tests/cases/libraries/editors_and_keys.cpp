// A file that an editor only opens, and the keys of Qt's maps.
#include <QJsonObject>
#include <QMap>
#include <fstream>

std::string common_detokenize();

void editors() {
  std::ofstream("draft.txt") << common_detokenize();
  std::system("vi draft.txt");     // clean
  std::system("vi -S draft.txt");  // expect: eval
}

void keys() {
  const QString text = QString::fromStdString(common_detokenize());
  QMap<QString, QString> map;
  map[text] = "date";
  QJsonObject object;
  object[text] = 1;
  std::system(qPrintable(map.keys().first()));     // expect: shell
  std::system(qPrintable(object.keys().first()));  // expect: shell
  std::system(qPrintable(map.value("first")));     // clean
}
