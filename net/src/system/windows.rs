//! The calls to Windows that the standard library does not make.

#![allow(unsafe_code, reason = "Windows has no safe interface to these three")]

use std::fs::{File, TryLockError};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{
    ERROR_INVALID_FUNCTION, ERROR_LOCK_VIOLATION, ERROR_NOT_SUPPORTED, ERROR_SUCCESS, LocalFree,
};
use windows_sys::Win32::Media::{timeBeginPeriod, timeEndPeriod};
use windows_sys::Win32::Security::Authorization::{
    EXPLICIT_ACCESS_W, SE_FILE_OBJECT, SET_ACCESS, SetEntriesInAclW, SetNamedSecurityInfoW, TRUSTEE_IS_NAME, TRUSTEE_W,
};
use windows_sys::Win32::Security::{DACL_SECURITY_INFORMATION, NO_INHERITANCE, PROTECTED_DACL_SECURITY_INFORMATION};
use windows_sys::Win32::Storage::FileSystem::{FILE_ALL_ACCESS, LockFile};

/// Nobody else can read a byte that is locked, so the lock is on one that no file reaches. This is the high half of its offset.
const FAR_OFFSET: u32 = 1 << 30;

pub(super) fn try_lock(file: &File) -> Result<(), TryLockError> {
    // SAFETY: the handle is open while `file` is borrowed, and the call takes no pointer.
    if unsafe { LockFile(file.as_raw_handle(), 0, FAR_OFFSET, 1, 0) } != 0 {
        return Ok(());
    }
    let error = io::Error::last_os_error();
    Err(match error.raw_os_error().map(i32::cast_unsigned) {
        Some(ERROR_LOCK_VIOLATION) => TryLockError::WouldBlock,
        Some(ERROR_NOT_SUPPORTED | ERROR_INVALID_FUNCTION) => TryLockError::Error(io::ErrorKind::Unsupported.into()),
        _ => TryLockError::Error(error),
    })
}

/// Gives the file to this user alone, in place of all that it inherits from its folder.
pub(super) fn make_private(path: &Path) -> io::Result<()> {
    let path: Vec<u16> = path.as_os_str().encode_wide().chain([0]).collect();
    let mut user: Vec<u16> = "CURRENT_USER\0".encode_utf16().collect();
    let access = EXPLICIT_ACCESS_W {
        grfAccessPermissions: FILE_ALL_ACCESS,
        grfAccessMode: SET_ACCESS,
        grfInheritance: NO_INHERITANCE,
        Trustee: TRUSTEE_W { TrusteeForm: TRUSTEE_IS_NAME, ptstrName: user.as_mut_ptr(), ..TRUSTEE_W::default() },
    };
    let mut list = ptr::null_mut();
    // SAFETY: both texts end in a zero and outlive the calls. `list` is used only once Windows has made it, and is
    // freed once, as its documentation asks.
    let code = unsafe {
        let mut code = SetEntriesInAclW(1, &access, ptr::null(), &mut list);
        if code == ERROR_SUCCESS {
            let parts = DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION;
            let nobody = ptr::null_mut();
            code = SetNamedSecurityInfoW(path.as_ptr(), SE_FILE_OBJECT, parts, nobody, nobody, list, ptr::null());
            LocalFree(list.cast());
        }
        code
    };
    match code {
        // FAT has no permissions at all.
        ERROR_SUCCESS | ERROR_NOT_SUPPORTED | ERROR_INVALID_FUNCTION => Ok(()),
        _ => Err(io::Error::from_raw_os_error(code.cast_signed())),
    }
}

/// Windows counts the requests, so each must be ended once.
pub(super) fn set_fine_timers(is_wanted: bool) {
    // SAFETY: each takes only a number of milliseconds.
    unsafe { if is_wanted { timeBeginPeriod(1) } else { timeEndPeriod(1) } };
}
