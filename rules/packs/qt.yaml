# Qt. A file or a process keeps its name in the slot `handle`; a map's element is its value.
version: 1
sinks:
  - {rule: path, args: 0, function: QProcess::setWorkingDirectory QProcess::setStandardOutputFile QDir::setCurrent
      QDirIterator::QDirIterator}
  - {rule: sql, args: 0, function: QSqlQuery::exec QSqlQuery::prepare QSqlDatabase::exec QSqlQuery::QSqlQuery@QString}
models:
  - in: QString QByteArray QLatin1String QStringView QAnyStringView QByteArrayView QUrl QChar QLatin1Char
    functions:
      constructor operator=: this = chars(a0..); return this
      constructor@number: this = part(a0)
      operator+= append push_back: this += a0; return this
      prepend: this = text(a0, this); return this
      arg: return fill(this, a0..)
      arg@_,number,*: return fill(this, a0)
      replace@_,_: this = replace(this, a0, a1); return this
      fromUtf8 fromLatin1 fromLocal8Bit fromStdString: return text(a0)
      toUtf8 toLatin1 toLocal8Bit toStdString toString trimmed: return text(this)
      data constData: return &this
      clear: this = ''
      number isEmpty isNull size length: nothing
      indexOf contains startsWith endsWith: search(this, a0)
  - in: QtPrivate
    functions:
      qMakeStringPrivate: return text(a0)
  - in: "::"
    functions:
      operator+@QString,_ operator+@_,QString operator+@QByteArray,_ operator+@_,QByteArray: return text(a0, a1)
      operator==@QString,_: return equal(a0, a1)
      operator!=@QString,_: return differ(a0, a1)
      qFlagLocation: return a0
  - in: QList QStringList QVector QQueue
    functions:
      constructor@: this = list()
      constructor@std::initializer_list operator=@std::initializer_list: this = list(a0); return this
      append push_back enqueue operator<< operator+=: push(this, a0); return this
      append@QList operator<<@QList operator+=@QList: push(this, a0[]); return this
      operator[] at value: return this[a0]
      first last takeFirst takeLast takeAt dequeue: return this[]
      begin end cbegin cend constBegin constEnd: return &this[]
      isEmpty size count contains: nothing
  - in: QList::iterator QList::const_iterator
    functions:
      operator*: return *this
      "*": return this
  - in: QMap QHash QJsonObject QJsonArray QJsonValue QJsonValueRef QJsonValueConstRef QJsonDocument QVariant
    functions:
      constructor operator=: this = a0; return this
      constructor@std::initializer_list: this = object(a0)
      operator[] at: return this[a0]
      value: return either(this[a0], a1..)
      insert@_,_: insert(this, a0, a1)
      append: push(this, a0)
      toObject toArray toMap toList toVariant toVariantMap object array operator_cast: return this
      toString toStringList toByteArray: return either(text(this), a0..)
      fromVariantMap fromVariant fromValue: return a0
      contains isEmpty size isObject isArray: nothing
  - in: QJsonObject QJsonArray
    functions:
      operator[]: return &this[a0]
  - in: QJsonValueRef QJsonValueConstRef
    functions:
      operator=: "*this = a0; return this"
      operator[]: return (*this)[a0]
      toObject toArray toVariant operator_cast: return *this
  - in: QFile QSaveFile QTemporaryFile
    functions:
      constructor setFileName: this.handle = text(a0)
      open: sink(path, this.handle)
      fileName: return text(this.handle)
      write: write(this.handle, a0)
      remove@_: sink(path, a0)
      "*": nothing
  - in: QTemporaryFile
    functions:
      constructor setFileTemplate: this.handle = token()
  - in: QProcess
    functions:
      start: this.handle = token(); spawn(this.handle, a0, a1)
      execute startDetached: spawn(stdin, a0, a1)
      write: write(this.handle, a0)
      "*": nothing
  - in: QObject
    functions:
      connect: connect(method(a1), a2)
      connect@_,_,pointer,_,* connect@_,_,pointer,_: connect(method(a1), method(a3), a2)
      disconnect constructor deleteLater: nothing
  - in: QEventLoop
    functions:
      exec: wait()
