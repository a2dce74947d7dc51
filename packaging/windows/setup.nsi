; Installs for the current user. build.py defines VERSION, BUNDLE, PICTURES, REMOVALS, KILOBYTES and SETUP.
Unicode true
SetCompressor /SOLID lzma
SetCompressorDictSize 32 ; Far enough back to see that the two programs hold the same code.

!include FileFunc.nsh
!include LogicLib.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define ENTRY "Software\Microsoft\Windows\CurrentVersion\Uninstall\GeneGUI"
!define EXTENSION "Software\Classes\.genegui"
!define PROJECT "Software\Classes\GeneGUI.Project"

Name "GeneGUI"
OutFile "${SETUP}"
RequestExecutionLevel user
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\GeneGUI"
InstallDirRegKey HKCU "${ENTRY}" "InstallLocation"
BrandingText "GeneGUI ${VERSION}"
AllowSkipFiles off

VIProductVersion "${VERSION}.0"
VIAddVersionKey "ProductName" "GeneGUI"
VIAddVersionKey "ProductVersion" "${VERSION}"
VIAddVersionKey "FileVersion" "${VERSION}"
VIAddVersionKey "FileDescription" "GeneGUI Setup"
VIAddVersionKey "LegalCopyright" "MIT licence"

!ifdef SIGN
    !finalize '$%WINDOWS_SIGN_COMMAND% "%1"' = 0
    !uninstfinalize '$%WINDOWS_SIGN_COMMAND% "%1"' = 0
!endif

!define MUI_ICON "${PICTURES}\icon.ico"
!define MUI_UNICON "${PICTURES}\icon.ico"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${PICTURES}\banner.bmp"
!define MUI_WELCOMEPAGE_TITLE "Install GeneGUI ${VERSION}"
!define MUI_WELCOMEPAGE_TEXT "GeneGUI finds the few genes that tell your groups apart, and says whether to trust \
    them. It is for research use only.$\r$\n$\r$\nIt installs for you alone and needs no administrator rights. \
    An earlier version is replaced; your projects are kept."
!define MUI_FINISHPAGE_TITLE "GeneGUI is ready"
!define MUI_FINISHPAGE_TEXT "You will find it in the Start menu."
!define MUI_FINISHPAGE_RUN "$INSTDIR\GeneGUI.exe"
!define MUI_FINISHPAGE_RUN_TEXT "Open GeneGUI now"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "GeneGUI will be removed. Your projects and exports are kept, wherever they are."
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

; A running program cannot be opened for writing. It may hold unsaved work, so the user is the one to close it.
!macro RequireClosed PROGRAM
    ${DoWhile} ${FileExists} "${PROGRAM}"
        FileOpen $0 "${PROGRAM}" a
        ${If} $0 != ""
            FileClose $0
            ${Break}
        ${EndIf}
        ${IfNot} ${Cmd} `MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION \
            "GeneGUI is open. Save your work, close it, then choose Retry." /SD IDCANCEL IDRETRY`
            Abort "GeneGUI is still open, so nothing was changed."
        ${EndIf}
    ${Loop}
!macroend

Function .onInit
    ${IfNot} ${AtLeastBuild} 17763
    ${OrIf} ${IsNativeIA32}
        MessageBox MB_ICONSTOP "GeneGUI needs 64-bit Windows 10 (version 1809 or later) or Windows 11." /SD IDOK
        Abort
    ${EndIf}
FunctionEnd

Section
    ; Before the earlier version goes, be sure that this one can take its place.
    ClearErrors
    CreateDirectory "$INSTDIR"
    GetTempFileName $0 "$INSTDIR"
    ${If} ${Errors}
        MessageBox MB_ICONSTOP "You may not write to $INSTDIR. Run Setup again and choose another folder." /SD IDOK
        Abort "Nothing was changed."
    ${EndIf}
    Delete $0

    ; Only the earlier version's uninstaller knows which files were its own.
    ReadRegStr $1 HKCU "${ENTRY}" "InstallLocation"
    ${If} $1 != ""
    ${AndIf} ${FileExists} "$1\Uninstall.exe"
        !insertmacro RequireClosed "$1\GeneGUI.exe"
        !insertmacro RequireClosed "$1\genegui-cli.exe"
        DetailPrint "Removing the earlier version"
        ExecWait '"$1\Uninstall.exe" /S /UPGRADE _?=$1'
        Delete "$1\Uninstall.exe"
        RMDir $1
    ${EndIf}

    ; These come first, so that an install that fails halfway can still be removed.
    SetOutPath "$INSTDIR"
    WriteUninstaller "$INSTDIR\Uninstall.exe"
    WriteRegStr HKCU "${ENTRY}" "DisplayName" "GeneGUI"
    WriteRegStr HKCU "${ENTRY}" "DisplayVersion" "${VERSION}"
    WriteRegStr HKCU "${ENTRY}" "DisplayIcon" "$INSTDIR\GeneGUI.exe"
    WriteRegStr HKCU "${ENTRY}" "Publisher" "GeneGUI"
    WriteRegStr HKCU "${ENTRY}" "InstallLocation" "$INSTDIR"
    WriteRegStr HKCU "${ENTRY}" "UninstallString" '"$INSTDIR\Uninstall.exe"'
    WriteRegStr HKCU "${ENTRY}" "QuietUninstallString" '"$INSTDIR\Uninstall.exe" /S'
    WriteRegDWORD HKCU "${ENTRY}" "EstimatedSize" ${KILOBYTES}
    WriteRegDWORD HKCU "${ENTRY}" "NoModify" 1
    WriteRegDWORD HKCU "${ENTRY}" "NoRepair" 1

    File /r "${BUNDLE}\*"

    CreateShortcut "$SMPROGRAMS\GeneGUI.lnk" "$INSTDIR\GeneGUI.exe"
    WriteRegStr HKCU "${EXTENSION}" "" "GeneGUI.Project"
    WriteRegStr HKCU "${PROJECT}" "" "GeneGUI project"
    WriteRegStr HKCU "${PROJECT}\DefaultIcon" "" "$INSTDIR\GeneGUI.exe,0"
    WriteRegStr HKCU "${PROJECT}\shell\open\command" "" '"$INSTDIR\GeneGUI.exe" "%1"'
    ${RefreshShellIcons}
SectionEnd

Section Uninstall
    !insertmacro RequireClosed "$INSTDIR\GeneGUI.exe"
    !insertmacro RequireClosed "$INSTDIR\genegui-cli.exe"

    ; File by file, and a folder only once it is empty: the user may have saved projects here.
    !include "${REMOVALS}"

    ${GetParameters} $0
    ClearErrors
    ${GetOptions} $0 "/UPGRADE" $1
    ${If} ${Errors}
        Delete "$INSTDIR\Uninstall.exe"
        RMDir "$INSTDIR"
        Delete "$SMPROGRAMS\GeneGUI.lnk"
        DeleteRegKey HKCU "${EXTENSION}"
        DeleteRegKey HKCU "${PROJECT}"
        DeleteRegKey HKCU "${ENTRY}"
        ${RefreshShellIcons}
        RMDir /r "$LOCALAPPDATA\GeneGUI\Cache"
    ${EndIf}
SectionEnd
