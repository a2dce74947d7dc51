"""Prove that a Windows bundle needs no DLL but its own and Windows'. A build machine can hide a missing one."""

import sys
from pathlib import Path

import pefile

# In every Windows 10 from version 1809.
_WINDOWS = """
advapi32 authz bcrypt bcryptprimitives comctl32 comdlg32 crypt32 d3d9 d3d11 d3d12 dbghelp dwmapi dwrite dxgi gdi32
icuuc imm32 iphlpapi kernel32 mpr netapi32 ntdll ole32 oleaut32 propsys rpcrt4 setupapi shell32 shlwapi
uiautomationcore user32 userenv uxtheme version winmm ws2_32 wtsapi32
"""
_TABLES = ("IMPORT", "DELAY_IMPORT")


def check_imports(bundle: Path) -> None:
    binaries = [file for file in bundle.rglob("*") if file.suffix.lower() in (".exe", ".dll", ".pyd")]
    known = {file.name.lower() for file in binaries} | {f"{name}.dll" for name in _WINDOWS.split()}
    strangers = [
        f"{file.relative_to(bundle)} imports {name}"
        for file in binaries
        for name in _imports(file)
        if name not in known and not name.startswith("api-ms-win-")
    ]
    if strangers:
        sys.exit("\n".join(["Neither in the bundle nor part of Windows:", *strangers]))
    print(f"{len(binaries)} binaries import only each other and Windows.")


def _imports(file: Path) -> list[str]:
    with pefile.PE(file, fast_load=True) as binary:
        tables = [pefile.DIRECTORY_ENTRY[f"IMAGE_DIRECTORY_ENTRY_{table}"] for table in _TABLES]
        binary.parse_data_directories(tables, import_dllnames_only=True)
        entries = [entry for table in _TABLES for entry in getattr(binary, f"DIRECTORY_ENTRY_{table}", [])]
        return [entry.dll.decode().lower() for entry in entries]


if __name__ == "__main__":
    check_imports(Path(sys.argv[1]))
