//! The calls to Windows that the standard library does not make.

#![allow(unsafe_code, reason = "Windows has no safe interface to these three")]

use std::fs::{File, TryLockError};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::io::AsRawHandle;
use std::path::Path;
use std::{io, ptr};

use windows_sys::Win32::Foundation::{
    ERROR_INVALID_FUNCTION, ERROR_LOCK_VIOLATION, ERROR_NOT_SUPPORTED, ERROR_SUCCESS, GetLastError, LocalFree,
};
use windows_sys::Win32::Media::{timeBeginPeriod, timeEndPeriod};
use windows_sys::Win32::Security::Authorization::{
    EXPLICIT_ACCESS_W, SET_ACCESS, SetEntriesInAclW, TRUSTEE_IS_NAME, TRUSTEE_W,
};
use windows_sys::Win32::Security::{
    DACL_SECURITY_INFORMATION, InitializeSecurityDescriptor, NO_INHERITANCE, SE_DACL_PROTECTED, SECURITY_DESCRIPTOR,
    SetFileSecurityW, SetSecurityDescriptorControl, SetSecurityDescriptorDacl,
};
use windows_sys::Win32::Storage::FileSystem::{FILE_ALL_ACCESS, LockFile};

/// Nobody else can read a byte that is locked, so the lock is on one that no file reaches. This is the high half of its offset.
const FAR_OFFSET: u32 = 1 << 30;
const DESCRIPTOR_REVISION: u32 = 1;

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
    let (mut list, mut descriptor) = (ptr::null_mut(), SECURITY_DESCRIPTOR::default());
    let descriptor = (&raw mut descriptor).cast();
    // SAFETY: both texts end in a zero, and they and the descriptor outlive the calls. `list` is used only once Windows
    // has made it, and is freed once, as its documentation asks.
    let code = unsafe {
        let mut code = SetEntriesInAclW(1, &access, ptr::null(), &mut list);
        if code == ERROR_SUCCESS {
            // `SetNamedSecurityInfoW` would do this in one call, but under Wine it adds the folder's entries again.
            let is_set = InitializeSecurityDescriptor(descriptor, DESCRIPTOR_REVISION) != 0
                && SetSecurityDescriptorDacl(descriptor, 1, list, 0) != 0
                && SetSecurityDescriptorControl(descriptor, SE_DACL_PROTECTED, SE_DACL_PROTECTED) != 0
                && SetFileSecurityW(path.as_ptr(), DACL_SECURITY_INFORMATION, descriptor) != 0;
            code = if is_set { ERROR_SUCCESS } else { GetLastError() };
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
