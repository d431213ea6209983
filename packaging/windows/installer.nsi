; Packs dist/slopewise into dist/Slopewise-Setup.exe: makensis packaging/windows/installer.nsi
; It installs for one user, so it needs no administrator.

Unicode true
RequestExecutionLevel user
ManifestDPIAware true
SetCompressor /SOLID lzma

!searchparse /file "..\..\src\slopewise\__init__.py" '__version__ = "' VERSION '"'
!define CLASSES "Software\Classes"
!define KIND "Slopewise.Project"
!define LISTED "Software\Microsoft\Windows\CurrentVersion\Uninstall\Slopewise"

Name "Slopewise"
OutFile "..\..\dist\Slopewise-Setup.exe"
InstallDir "$LOCALAPPDATA\Programs\Slopewise"

!include LogicLib.nsh
!include MUI2.nsh
!define MUI_WELCOMEPAGE_TEXT "This puts Slopewise ${VERSION} in your Start menu, and has it open \
  .slopewise files.$\r$\n$\r$\nIt is installed for you alone, so no administrator is needed."
!define MUI_FINISHPAGE_RUN "$INSTDIR\slopewise.exe"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; Only what was installed: settings, recovery copies and projects stay.
!macro RemoveProgram
  ${Do}
    ClearErrors
    Delete "$INSTDIR\slopewise.exe" ; which fails while it is running
    ${IfNot} ${Errors}
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL "Slopewise is open. Close it, and try again." /SD IDCANCEL IDRETRY +2
    Abort
  ${Loop}
  Delete "$INSTDIR\slopewise-cli.exe"
  Delete "$INSTDIR\LICENCES.txt"
  RMDir /r "$INSTDIR\_internal"
!macroend

!macro AnnounceFileTypes
  System::Call "shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "..\..\dist\slopewise\*"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  SetOutPath "$DOCUMENTS" ; where the program starts
  CreateShortcut "$SMPROGRAMS\Slopewise.lnk" "$INSTDIR\slopewise.exe"

  WriteRegStr HKCU "${CLASSES}\.slopewise" "" "${KIND}"
  WriteRegStr HKCU "${CLASSES}\${KIND}" "" "Slopewise project"
  WriteRegStr HKCU "${CLASSES}\${KIND}\DefaultIcon" "" "$INSTDIR\slopewise.exe,0"
  WriteRegStr HKCU "${CLASSES}\${KIND}\shell\open\command" "" '"$INSTDIR\slopewise.exe" "%1"'
  !insertmacro AnnounceFileTypes

  WriteRegStr HKCU "${LISTED}" DisplayName "Slopewise"
  WriteRegStr HKCU "${LISTED}" DisplayVersion "${VERSION}"
  WriteRegStr HKCU "${LISTED}" DisplayIcon "$INSTDIR\slopewise.exe"
  WriteRegStr HKCU "${LISTED}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegDWORD HKCU "${LISTED}" NoModify 1
  WriteRegDWORD HKCU "${LISTED}" NoRepair 1
SectionEnd

Section Uninstall
  !insertmacro RemoveProgram
  Delete "$INSTDIR\uninstall.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Slopewise.lnk"
  DeleteRegKey HKCU "${CLASSES}\.slopewise"
  DeleteRegKey HKCU "${CLASSES}\${KIND}"
  DeleteRegKey HKCU "${LISTED}"
  !insertmacro AnnounceFileTypes
SectionEnd
