"""Asks the system which output is its default, which PortAudio does only as it starts."""

import ctypes
import sys
from collections.abc import Hashable
from contextlib import ExitStack, suppress
from ctypes import byref, c_uint32, c_void_p, sizeof
from functools import cache
from typing import Any
from uuid import UUID

# From AudioHardware.h.
CORE_AUDIO = "/System/Library/Frameworks/CoreAudio.framework/CoreAudio"
SYSTEM_OBJECT, GLOBAL_SCOPE, DEFAULT_OUTPUT, RUN_LOOP = 1, b"glob", b"dOut", b"rnlp"

# From mmdeviceapi.h. A method is known by its place in its interface.
ENUMERATOR = UUID("bcde0395-e52f-467c-8e3d-c4579291692e").bytes_le
ENUMERATOR_INTERFACE = UUID("a95664d2-9614-4f35-a746-de8db63617e6").bytes_le
RELEASE, GET_DEFAULT_ENDPOINT, GET_ID = 2, 4, 5
IN_PROCESS, RENDER, MULTIMEDIA = 1, 0, 1


def default_output() -> Hashable:
    """Something that changes when the default does, or None if there is no telling.

    On Linux there is no need: PulseAudio and PipeWire move the stream themselves.
    """
    ask = {"darwin": _ask_core_audio, "win32": _ask_wasapi}.get(sys.platform)
    with suppress(OSError):
        return ask() if ask else None
    return None


def _ask_core_audio() -> int | None:
    device = c_uint32()
    _core_audio().AudioObjectGetPropertyData(
        SYSTEM_OBJECT, _property(DEFAULT_OUTPUT), 0, None, byref(c_uint32(4)), byref(device)
    )
    return device.value or None


@cache
def _core_audio() -> Any:
    library = ctypes.CDLL(CORE_AUDIO)
    # Or its answers change only while the main thread runs a run loop, which ours never does.
    library.AudioObjectSetPropertyData(
        SYSTEM_OBJECT, _property(RUN_LOOP), 0, None, sizeof(c_void_p), byref(c_void_p())
    )
    return library


def _property(selector: bytes) -> Any:
    return (c_uint32 * 3)(int.from_bytes(selector), int.from_bytes(GLOBAL_SCOPE), 0)


def _ask_wasapi() -> str | None:
    windows: Any = ctypes  # its Windows parts have no types elsewhere
    ole, enumerator, device, name = windows.windll.ole32, c_void_p(), c_void_p(), ctypes.c_wchar_p()
    with ExitStack() as afterwards:
        if ole.CoInitialize(None) >= 0:
            afterwards.callback(ole.CoUninitialize)
        windows.oledll.ole32.CoCreateInstance(
            ENUMERATOR, None, IN_PROCESS, ENUMERATOR_INTERFACE, byref(enumerator)
        )
        afterwards.callback(_call, enumerator, RELEASE)
        _call(enumerator, GET_DEFAULT_ENDPOINT, RENDER, MULTIMEDIA, byref(device))
        afterwards.callback(_call, device, RELEASE)
        _call(device, GET_ID, byref(name))
        afterwards.callback(ole.CoTaskMemFree, name)
        return name.value


def _call(interface: c_void_p, method: int, *arguments: object) -> None:
    """A COM method, whose failure is an OSError."""
    windows: Any = ctypes
    kinds = [c_uint32 if isinstance(each, int) else c_void_p for each in arguments]
    windows.WINFUNCTYPE(windows.HRESULT, *kinds)(method, "method")(interface, *arguments)
