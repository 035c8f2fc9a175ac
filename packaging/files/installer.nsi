; A per-user installer: it needs no administrator. windows.py defines the names in capitals.
Target ${TARGET}
SetCompressor /SOLID lzma
SetCompressorDictSize 32
RequestExecutionLevel user
; Otherwise a full disk or a protected folder would leave half a program, and report success.
AllowSkipFiles off
ManifestDPIAware true

!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define WINDOW "socialink-window.exe"
!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Socialink"
!define FILE_TYPE "Software\Classes\Socialink.Project"

Name "Socialink"
BrandingText "Socialink ${VERSION}"
OutFile "${OUT}"
InstallDir "$LOCALAPPDATA\Programs\Socialink"
InstallDirRegKey HKCU "${ENTRY}" "InstallLocation"

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_FINISHPAGE_RUN "$INSTDIR\${WINDOW}"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "This removes the program. Your projects, exports and settings stay."
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"

; A running program cannot be opened for writing.
!macro StopIfRunning NAME
  ${If} ${FileExists} "$INSTDIR\${NAME}"
    ClearErrors
    FileOpen $0 "$INSTDIR\${NAME}" a
    ${If} ${Errors}
      MessageBox MB_ICONEXCLAMATION "Close Socialink, then try again." /SD IDOK
      Abort
    ${EndIf}
    FileClose $0
  ${EndIf}
!macroend

; Files go by name, because a user may keep projects in the same folder.
!macro RemoveProgram
  !insertmacro StopIfRunning "${WINDOW}"
  !insertmacro StopIfRunning "socialink.exe"
  RMDir /r "$INSTDIR\${RUNTIME}"
  Delete "$INSTDIR\${WINDOW}"
  Delete "$INSTDIR\socialink.exe"
  Delete "$INSTDIR\THIRD-PARTY-NOTICES.txt"
!macroend

!macro RefreshFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Function .onInit
  ${IfNot} ${AtLeastWin10}
  ${OrIfNot} ${RunningX64}
    MessageBox MB_ICONSTOP "Socialink needs 64-bit Windows 10 or later." /SD IDOK
    Abort
  ${EndIf}
FunctionEnd

Section "Socialink"
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${PROGRAM}\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"

  ; Shortcuts start in this folder.
  StrCpy $OUTDIR "$DOCUMENTS"
  CreateShortcut "$SMPROGRAMS\Socialink.lnk" "$INSTDIR\${WINDOW}"
  CreateShortcut "$SMPROGRAMS\Socialink command line.lnk" "$SYSDIR\cmd.exe" \
    '/k set "PATH=$INSTDIR;%PATH%" && socialink --help' "$INSTDIR\socialink.exe"

  WriteRegStr HKCU "Software\Classes\.socialink" "" "Socialink.Project"
  WriteRegStr HKCU "${FILE_TYPE}" "" "Socialink project"
  WriteRegStr HKCU "${FILE_TYPE}\DefaultIcon" "" "$INSTDIR\${WINDOW},0"
  WriteRegStr HKCU "${FILE_TYPE}\shell\open\command" "" '"$INSTDIR\${WINDOW}" "%1"'
  !insertmacro RefreshFileTypes

  WriteRegStr HKCU "${ENTRY}" "DisplayName" "Socialink"
  WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "$INSTDIR\${WINDOW}"
  WriteRegStr HKCU "${ENTRY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\uninstall.exe"'
  WriteRegStr HKCU "${ENTRY}" "QuietUninstallString" '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD HKCU "${ENTRY}" "EstimatedSize" ${SIZE_KIB}
  WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
  WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1
SectionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  ; The rest of this folder stays: without the secret in it, projects cannot take more files.
  RMDir /r "$LOCALAPPDATA\Socialink\kernels"
  Delete "$SMPROGRAMS\Socialink.lnk"
  Delete "$SMPROGRAMS\Socialink command line.lnk"
  DeleteRegKey HKCU "Software\Classes\.socialink"
  DeleteRegKey HKCU "${FILE_TYPE}"
  DeleteRegKey HKCU "${ENTRY}"
  !insertmacro RefreshFileTypes
SectionEnd
