# Qt 5 and 6: files, processes, signals, threads, SQL, the network and script engines.
# A file or a process keeps its name in the slot `handle`.
version: 1
sinks:
  - {rule: path, args: 0, function: QDir::setCurrent QDirIterator::QDirIterator QDirListing::QDirListing
      QSqlDatabase::setDatabaseName QImage::save QImage::load QPixmap::save QPixmap::load QFileSystemWatcher::addPath}
  - {rule: path, args: 0, in: QProcess,
     function: setWorkingDirectory setStandardInputFile setStandardOutputFile setStandardErrorFile}
  - {rule: exec, args: 0, function: QProcess::setEnvironment QProcess::setProcessEnvironment QProcess::setNativeArguments}
  - {rule: exec, args: [0, 1], function: "::qputenv"}
  - {rule: sql, args: 0, function: "QSqlQuery::exec QSqlQuery::prepare QSqlQuery::QSqlQuery@QString,* QSqlDatabase::exec
      QSqlQueryModel::setQuery@QString,* QSqlTableModel::setFilter"}
  - {rule: eval, args: 0, function: "QJSEngine::evaluate QJSEngine::importModule QScriptEngine::evaluate
      QQmlComponent::setData QQmlApplicationEngine::loadData QLibrary::QLibrary@QString,* QLibrary::setFileName
      QPluginLoader::QPluginLoader@QString,* QPluginLoader::setFileName"}
  - {rule: eval, args: 2, function: QQmlExpression::QQmlExpression}
  - {rule: browser, args: 0, in: QWebEnginePage QWebEngineView, function: runJavaScript setHtml setContent load setUrl}
  - {rule: browser, args: 0, function: QWebEngineScript::setSourceCode QDesktopServices::openUrl}
  - {rule: network, args: 0, in: QNetworkAccessManager QRestAccessManager,
     function: get post put patch head deleteResource sendCustomRequest connectToHost connectToHostEncrypted}
  - {rule: network, args: 0, function: QAbstractSocket::connectToHost QSslSocket::connectToHost
      QSslSocket::connectToHostEncrypted QWebSocket::open QHostInfo::lookupHost QHostInfo::fromName QSqlDatabase::setHostName}

sources:
  - {process: true, what: input, function: QIODevice::read QIODevice::readAll QIODevice::readLine QTextStream::readAll
      QTextStream::readLine QProcess::readAllStandardOutput}
  - {process: true, what: the command line, function: QCoreApplication::arguments QCommandLineParser::value
      QCommandLineParser::positionalArguments}
  - {process: true, what: the environment, in: "::", function: qgetenv qEnvironmentVariable}

models:
  - in: QIODevice QFileDevice QFile QSaveFile QTemporaryFile QProcess QNetworkReply
    functions:
      write: write(this.handle, a0)
      "*": nothing
  - in: QBuffer
    functions:
      constructor@pointer,* setData: this = text(a0)
      write: this += a0
      data buffer read readAll readLine: return mix(this)
  - in: QFile QSaveFile QTemporaryFile
    functions:
      constructor setFileName: this.handle = text(a0)
      constructor@pointer open@number,* open@pointer,*: nothing
      open: sink(path, this.handle)
      fileName: return text(this.handle)
      remove moveToTrash resize setPermissions symLinkTarget: sink(path, either(this.handle, a0..))
      rename copy link: sink(path, either(this.handle, a0..))
      encodeName decodeName: return text(a0)
  - in: QTemporaryFile
    functions:
      constructor constructor@pointer: this.handle = token()
      constructor@QString,* setFileTemplate: this.handle = text(a0, token())
  - in: QTemporaryDir
    functions:
      constructor: this = token()
      constructor@QString: sink(path, a0); this = text(a0, token())
      path: return text(this)
      filePath: return text(this, '/', a0)
  - in: QTextStream QDataStream
    functions:
      constructor setDevice setString: this.device = a0
      constructor@QByteArray,*: this.device = new(text(a0))
      constructor@pointer,* constructor@pointer: this.device = a0
      operator<<: "*this.device += a0; write((*this.device).handle, a0); return this"
      operator>>: a0 = mix(*this.device); return this
      read readAll readLine: return mix(*this.device, unknown)
      readLineInto: "*a0 = mix(*this.device, unknown)"
      string device: return this.device
      "*": nothing
  - in: "::"
    functions:
      operator<<@QTextStream,callable: return a0
  - in: QDir
    functions:
      constructor operator= setPath: this = text(a0); return this
      cd: this = text(this, '/', a0)
      filePath absoluteFilePath: return text(this, '/', a0)
      path absolutePath canonicalPath: return text(this)
      cleanPath toNativeSeparators fromNativeSeparators: return text(a0)
      mkdir mkpath rmdir rmpath remove rename: sink(path, text(this, '/', either(a0..)))
      removeRecursively entryList: sink(path, this)
      entryInfoList: sink(path, this); return text(this, '/', unknown)
      separator: return '/'
      exists setNameFilters setFilter setSorting: nothing
  - in: QDirIterator
    functions:
      constructor: this = text(a0, '/', unknown)
      next filePath fileInfo nextFileInfo: return text(this)
  - in: QFileInfo
    functions:
      constructor operator= setFile: this = text(a0); return this
      constructor@QDir,_ setFile@QDir,_: this = text(a0, '/', a1)
      constructor@QFileDevice constructor@QFile: this = text(a0.handle)
      filePath absoluteFilePath canonicalFilePath: return text(this)

  - in: QProcess
    functions:
      setProgram: this.program = a0
      setArguments: this.arguments = a0
      program: return this.program
      arguments: return this.arguments
      start: this.handle = token(); spawn(this.handle, a0, a1)
      start@_ start@_,QFlags startCommand: this.handle = token(); spawn(this.handle, a0)
      start@ start@QFlags open: this.handle = token(); spawn(this.handle, this.program, this.arguments)
      execute startDetached: spawn(stdin, a0, a1); sink(path, a2)
      execute@_ startDetached@_: spawn(stdin, a0)
      startDetached@ startDetached@pointer: spawn(stdin, this.program, this.arguments)
      splitCommand: return mix(a0)
      waitForFinished waitForReadyRead: wait()

  - in: QObject
    functions:
      connect: connect(a1, a2)
      connect@_,_,pointer,_,*: connect(a1, a3, a2)
      connect@_,c_string,pointer,c_string,*: connect(method(a1), method(a3), a2)
      connect@_,c_string,c_string,*: connect(method(a1), method(a2), &self)
      disconnect constructor deleteLater setParent setObjectName moveToThread: nothing
      setProperty: insert(self.properties, a0, a1)
      property: return either(self.properties[a0], unknown)
  - in: QTimer
    functions:
      singleShot callOnTimeout: later(last)
      singleShot@_,pointer,_: later(a2, a1)
      singleShot@_,_,pointer,_: later(a3, a2)
      singleShot@_,pointer,c_string: later(method(a2), a1)
  - in: QMetaObject
    functions:
      invokeMethod: later(a1, a0, a2..)
      invokeMethod@_,_,number,*: later(a1, a0, a3..)
      invokeMethod@_,c_string,*: later(method(a1), a0, a2..)
      invokeMethod@_,c_string,number,*: later(method(a1), a0, a3..)
      invokeMethod@_,c_string,QGenericReturnArgument,*: "*a2 |= later(method(a1), a0, a3..)"
      invokeMethod@_,c_string,number,QGenericReturnArgument,*: "*a3 |= later(method(a1), a0, a4..)"
  - in: QArgument QtPrivate::Invoke
    functions:
      constructor: this = a1
      argument: return a1
  - in: QReturnArgument
    functions:
      constructor: this = &a1
  - in: QtConcurrent QThread QThreadPool QRunnable
    functions:
      run create: return new(later(a0, a1..))
      run@QThreadPool,*: return new(later(a1, a2..))
      start@callable,* tryStart@callable: later(a0)
      wait waitForDone: wait()
  - in: QThread
    functions:
      start@ start@number: escape(&self)
  - in: QFuture QFutureWatcher
    functions:
      constructor@QFuture operator= setFuture: this = a0; return this
      result takeResult resultAt: wait(); return *this
      future: return this
      then: return new(later(last, *this))
      waitForFinished: wait()
  - in: QEventLoop QCoreApplication QWaitCondition
    functions:
      exec processEvents wait: wait()
      translate: return text(a1)

  # A path or a query leaves a URL's host as it was. A reply holds nothing of its request.
  - in: QUrl QNetworkRequest
    functions:
      constructor operator= setUrl: this = text(a0); return this
      setHost setAuthority: this = text('https://', a0, '/', mix(this))
      setPath setQuery setFragment: this = text(this, '/', a0)
      fromUserInput fromEncoded: return text(a0)
      fromLocalFile: return text('file://', a0)
      url toString toEncoded toDisplayString: return text(this)
      setScheme setPort setHeader setRawHeader setAttribute setTransferTimeout setSslConfiguration: nothing
  - in: QNetworkAccessManager QSqlQuery QSqlDatabase QWebSocket
    functions:
      "*": nothing
  - in: QJSEngine
    functions:
      importModule: runs(eval, a0)
