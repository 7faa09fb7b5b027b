# Qt 5 and 6 Core: text, containers and JSON. A map's element is its value, and its slot `keys` holds the keys.
# A QJsonValueRef is a copy of its value, whose slot `ref` points to the original.
version: 1
sinks:
  - {rule: template, args: 0, function: QString::asprintf QString::vasprintf}

models:
  - in: QString QByteArray QLatin1String QLatin1StringView QStringView QAnyStringView QBasicUtf8StringView QByteArrayView
      QStringRef QStringBuilder QStringBuilderBase QStringBuilderCommon QChar QLatin1Char
    functions:
      constructor operator= assign: this = chars(a0..); return this
      constructor@number,_: this = mix(a1)
      # A copy keeps the document that the bytes were serialised from.
      constructor@QByteArray: this = a0
      fromUtf8@QByteArray fromUtf8@QByteArrayView: return a0
      operator+= append push_back: this += a0; return this
      prepend push_front: this = text(a0, this); return this
      insert: this = either(text(a1, this), text(this, a1)); return this
      arg: return fill(this, a0..)
      arg@_,number,*: return fill(this, a0)
      asprintf vasprintf: return printf(a0, a1..)
      replace@_,_ replace@_,_,number: this = replace(this, a0, a1); return this
      replace replace@QRegularExpression,_ replace@number,number,_: this = mix(this, a1..); return this
      remove chop truncate resize: this = mix(this); return this
      fromUtf8 fromLatin1 fromLocal8Bit fromStdString fromStdWString fromWCharArray fromRawData: return text(a0)
      ? toUtf8 toLatin1 toLocal8Bit toStdString toStdWString toString toByteArray trimmed simplified operator_cast
      : return text(this)
      left right mid sliced chopped first last section split toLower toUpper: return mix(this)
      data constData utf16: return &this
      operator[] at front back unicode: return part(this)
      begin end cbegin cend constBegin constEnd: return &part(this)
      clear: this = ''
      setNum: this = unknown; return this
      swap: swap(this, a0)
      operator==: return equal(this, a0)
      operator!= compare@_ compare@_,number: return differ(this, a0)
      indexOf lastIndexOf contains startsWith endsWith: search(this, a0)
      number isEmpty isNull size length count reserve toInt toLongLong toDouble: nothing
  - in: QChar QLatin1Char
    functions:
      constructor: this = part(a0)
  - in: QCharRef QByteRef
    functions:
      operator_cast: return part(this)
  - in: "::"
    functions:
      QStaticStringData::data_ptr: return this.'QStaticStringData::data'
      QStaticByteArrayData::data_ptr: return this.'QStaticByteArrayData::data'
      QString::QString@QStringDataPtr: this = a0.'QStringDataPtr::ptr'
      QByteArray::QByteArray@QByteArrayDataPtr: this = a0.'QByteArrayDataPtr::ptr'
  - in: QtPrivate Qt QObject QMetaObject
    functions:
      qMakeStringPrivate operator_literal tr: return text(a0)
      asString: return a0
      qMakeForeachContainer: result.'QtPrivate::QForeachContainer::i' = &a0[]
  - in: QArrayDataPointer
    functions:
      constructor@_,_,_: this = text(a1)
  - in: "::"
    functions:
      ? operator+@QString,_ operator+@_,QString operator+@QByteArray,_ operator+@_,QByteArray operator+@QStringBuilder,_
        operator+@_,QStringBuilder operator+@QLatin1String,_ operator+@QLatin1StringView,_ operator%@QString,_
        operator%@_,QString operator%@QByteArray,_ operator%@_,QByteArray operator%@QStringBuilder,_
        operator%@QLatin1String,_ operator%@QLatin1StringView,_
      : return text(a0, a1)
      operator+=@QString,QStringBuilder operator+=@QByteArray,QStringBuilder: a0 += a1; return a0
      operator==@QString,_ operator==@_,QString operator==@QByteArray,_ operator==@QStringView,_: return equal(a0, a1)
      operator!=@QString,_ operator!=@_,QString operator!=@QByteArray,_ operator!=@QStringView,_: return differ(a0, a1)
      ? qAsConst qvariant_cast qobject_cast qSharedPointerCast qSharedPointerDynamicCast qSharedPointerObjectCast
        qFlagLocation
      : return a0
      qMakePair: return list(a0..)
      qEnvironmentVariable qgetenv: return either(unknown, a1..)

  - in: QList QStringList QVector QQueue QStack QVarLengthArray QJsonArray
    functions:
      constructor operator=: this = a0; return this
      constructor@ constructor@number clear: this = list()
      constructor@std::initializer_list operator=@std::initializer_list: this = list(a0); return this
      constructor@iterator,iterator: this = list(); push(this, each(a0)); shuffle(this)
      append push_back emplace_back emplaceBack enqueue push operator<< operator+=: push(this, a0); return this
      ? append@QList operator<<@QList operator+=@QList append@QStringList operator<<@QStringList operator+=@QStringList
        append@QVector operator<<@QVector operator+=@QVector
      : shuffle(this); push(this, a0[]); return this
      operator+: result = this; shuffle(result); push(result, a0[])
      prepend push_front insert replace: shuffle(this); push(this, last); return this
      operator[] at: return this[a0]
      value: return either(this[a0], a1..)
      first@ constFirst front head: return this[0]
      last@ constLast back top: return this[]
      takeFirst takeLast takeAt dequeue pop: shuffle(this); return this[]
      removeFirst removeAt removeOne removeAll removeDuplicates pop_front erase sort move: shuffle(this); return &this[]
      mid sliced first last filter: result = this; shuffle(result)
      toList toVector toVariantList: return this
      fromList fromVector fromStringList fromVariantList: return a0
      begin end cbegin cend constBegin constEnd rbegin rend crbegin crend: return &this[]
      data constData: return &this[0]
      contains: return among(this, a0)
      swap: swap(this, a0)
      isEmpty empty size count length indexOf reserve removeLast pop_back: nothing
  - in: QSet
    functions:
      constructor operator=: this = a0; shuffle(this); return this
      constructor@iterator,iterator: this[] |= each(a0)
      insert operator<<: this[] |= a0; return this
      contains: return among(this, a0)
      values: return this
      begin end cbegin cend constBegin constEnd find: return &this[]
      clear: this = list()
      remove isEmpty size: nothing
  - in: QMap QHash QMultiMap QMultiHash QJsonObject QSettings
    functions:
      constructor operator=: this = a0; return this
      constructor@ clear: this = list()
      constructor@std::initializer_list constructor@std::pair constructor@QPair: this = object(a0)
      operator[] take: return this[a0]
      value: return either(this[a0], a1..)
      insert@_,_ setValue emplace@_,_: this.keys |= mix(a0); return &insert(this, a0, a1)
      insert unite: this |= a0
      find constFind: result = &this[a0]; result.keys = a0
      begin end cbegin cend constBegin constEnd erase: result = &this[]; result.keys = this.keys
      keys key firstKey lastKey: return mix(this.keys, this)
      values: push(result, this[]); shuffle(result)
      first last: return this[]
      toVariantMap toVariantHash: return this
      fromVariantMap fromVariantHash: return a0
      swap: swap(this, a0)
      contains isEmpty size count remove: nothing
  - in: QHash QMap
    functions:
      operator[]: this.keys |= mix(a0); return this[a0]
  - in: QSettings
    functions:
      constructor constructor@: this = unknown
  - in: QList::iterator QList::const_iterator QMap::iterator QMap::const_iterator QHash::iterator QHash::const_iterator
      QSet::iterator QSet::const_iterator QJsonArray::iterator QJsonArray::const_iterator QJsonObject::iterator
      QJsonObject::const_iterator
    functions:
      constructor operator=: this = a0; return this
      operator* operator[] value: return *this
      key: return mix(this.keys, part(*this))
      "*": return this
  - in: QPair
    functions:
      constructor@_,_: this = list(a0..)

  - in: QJsonArray
    functions:
      operator[]: result = this[a0]; result.ref = &this[a0]
  - in: QJsonObject
    functions:
      operator[]: this.keys |= mix(a0); result = this[a0]; result.ref = &this[a0]
  - in: QJsonValue QJsonValueRef QJsonValueConstRef QJsonDocument QVariant
    functions:
      constructor operator= setValue setObject setArray: this = a0; return this
      constructor@ constructor@number: this = list()
      constructor@c_string: this = text(a0)
      operator[]: return this[a0]
      toObject toArray: return either(this, a0..)
      toMap toHash toList toStringList toVariant toJsonObject toJsonArray toJsonValue object array value operator_cast: return this
      toString toByteArray toUrl: return either(text(this), a0..)
      toJson: return mix(this)
      fromJson: return mix(a0)
      fromVariant fromValue: return a0
  - in: QJsonValueRef
    functions:
      operator=: "*this.ref = a0; return this"

  - in: QSharedPointer QScopedPointer QPointer QWeakPointer QSharedDataPointer QExplicitlySharedDataPointer
    functions:
      constructor operator= reset: this = a0; return this
      operator*: return *this
      operator-> operator_cast data get take lock toStrongRef staticCast dynamicCast objectCast: return this
      create: return new(a0)
      create@pointer: return a0
      "*": nothing
  - in: QDebug QMessageLogger QMutexLocker QFlags QElapsedTimer QCryptographicHash
    functions:
      "*": nothing

  # A widget's text is not that of the widgets around it.
  - in: QLayout QBoxLayout QGridLayout QFormLayout QStackedLayout QSplitter QScrollArea QStackedWidget
    functions:
      addWidget addLayout addRow insertWidget setWidget: escape(a0..)
  - in: QWidget QMainWindow
    functions:
      setLayout setCentralWidget setParent: escape(a0)
