# wxWidgets and JUCE. A file keeps its name in the slot `handle`.
version: 1
sinks:
  - {rule: path, args: 0, in: wxFile wxFFile wxTextFile wxTextBuffer wxTempFile wxDir wxFileInputStream wxFileOutputStream
      wxFileStream wxFFileInputStream wxFFileOutputStream, function: constructor Open Create}
  - {rule: path, args: 0, function: "::wxRemoveFile ::wxMkdir ::wxRmdir ::wxFopen ::wxSetWorkingDirectory ::wxFindFirstFile
      wxDir::GetAllFiles wxDir::Make wxDir::Remove wxFileName::Mkdir wxFileName::Rmdir wxImage::LoadFile wxImage::SaveFile"}
  - {rule: path, args: [0, 1], function: "::wxCopyFile ::wxRenameFile"}
  - {rule: exec, args: 0, function: "::wxLaunchDefaultApplication juce::Process::openDocument"}
  - {rule: exec, args: [0, 1], function: "::wxSetEnv"}
  - {rule: template, args: 0, function: wxString::Format wxString::Printf juce::String::formatted}
  - {rule: eval, args: 0, function: wxDynamicLibrary::wxDynamicLibrary wxDynamicLibrary::Load
      juce::DynamicLibrary::DynamicLibrary juce::DynamicLibrary::open juce::JavascriptEngine::execute
      juce::JavascriptEngine::evaluate}
  - {rule: browser, args: 0, function: "::wxLaunchDefaultBrowser wxWebView::RunScript wxWebView::RunScriptAsync
      wxWebView::AddUserScript wxWebView::LoadURL wxWebView::SetPage juce::WebBrowserComponent::goToURL
      juce::WebBrowserComponent::evaluateJavascript"}
  - {rule: browser, args: this, function: juce::URL::launchInDefaultBrowser}
  - {rule: network, args: 1, function: wxWebSession::CreateRequest wxWebSessionSync::CreateRequest}
  - {rule: network, args: 0, function: juce::WebInputStream::WebInputStream juce::StreamingSocket::connect}
  - {rule: network, args: this, in: juce::URL,
     function: createInputStream readEntireTextStream readEntireBinaryStream readEntireXmlStream downloadToFile}
  - {rule: path, args: this, in: juce::File, function: loadFileAsString loadFileAsData readLines createInputStream
      createOutputStream create createDirectory deleteFile deleteRecursively moveToTrash findChildFiles replaceWithText
      replaceWithData appendText appendData copyFileTo copyDirectoryTo moveFileTo setAsCurrentWorkingDirectory}
  - {rule: path, args: 0, function: juce::File::copyFileTo juce::File::copyDirectoryTo juce::File::moveFileTo
      juce::FileInputStream::FileInputStream juce::FileOutputStream::FileOutputStream
      juce::RangedDirectoryIterator::RangedDirectoryIterator juce::AudioFormatManager::createReaderFor@juce::File}
  - {rule: exec, args: this, function: juce::File::startAsProcess}

models:
  - in: wxString wxFormatString juce::String juce::StringRef juce::Identifier juce::CharPointer_UTF8
    functions:
      constructor operator= assign: this = chars(a0..); return this
      operator+= operator<< Append append: this += a0; return this
      FromUTF8 FromAscii fromUTF8: return text(a0)
      Format formatted: return printf(a0, a1..)
      Printf: this = printf(a0, a1..)
      ToStdString ToStdWstring utf8_string toStdString toString trim: return text(this)
      toRawUTF8 wc_str: return &this
      Clear clear: this = ''
      IsEmpty empty length isEmpty isNotEmpty: nothing
  - in: "::"
    functions:
      operator+@wxString,_ operator+@_,wxString juce::operator+@juce::String,_ juce::operator+@_,juce::String: return text(a0, a1)
      juce::operator<<@juce::String,_: a0 += a1; return a0
      operator==@wxString,_ juce::operator==@juce::String,_: return equal(a0, a1)
      operator!=@wxString,_ juce::operator!=@juce::String,_: return differ(a0, a1)
      wxShell: sink(shell, a0)
      wxExecute wxProcess::Open: spawn(stdin, a0)
      wxExecute@pointer,*: spawn(stdin, *a0, a0)
      wxExecute@c_string,*: spawn(stdin, a0)
  - in: wxFile wxFFile wxTempFile
    functions:
      constructor Open Create: this.handle = text(a0)
      Write: write(this.handle, a0)
      ReadAll Read: "*a0 |= unknown"

  - in: juce::StringArray
    functions:
      constructor operator=: this = list(a0..); return this
      constructor@juce::StringArray operator=@juce::StringArray: this = a0; return this
      add: push(this, a0)
      operator[] getReference: return this[a0]
      begin end: return &this[]
      contains: return among(this, a0)
  - in: juce::ChildProcess
    functions:
      start: spawn(stdin, a0)
      start@juce::StringArray,*: spawn(stdin, a0[0], a0)
      "*": nothing
  - in: juce::File
    functions:
      constructor operator=: this = text(a0); return this
      getChildFile: return text(this, '/', a0)
      getFullPathName: return text(this)
      createTempFile: return token()
      replaceWithText replaceWithData appendText appendData: write(this, a0)
      loadFileAsString exists existsAsFile isDirectory isAChildOf: nothing
  - in: juce::URL
    functions:
      constructor operator=: this = text(a0); return this
      withParameter withParameters getChildURL withNewSubPath: return text(this, '/', a0..)
      withPOSTData toString: return text(this)
      createInputStream readEntireTextStream: nothing
