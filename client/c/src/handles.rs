//! Handles are numbers that are never used twice, so a stale or a wrong one is found out and never followed.

use std::any::Any;
use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use crate::error::{IntercutResult, Result, guard};

/// What C holds for one kind of object.
pub(crate) trait Handle: Sized {
    type Object: Send + 'static;
    const NAME: &'static str;

    fn with<T>(handle: *const Self, work: impl FnOnce(&mut Self::Object) -> Result<T>) -> Result<T> {
        let bad = |why: &str| IntercutResult::BadHandle.because(format!("the {} {why}", Self::NAME));
        if handle.is_null() {
            return Err(bad("is null"));
        }
        let object = registry().objects.get(&handle.addr()).cloned();
        let object = object.ok_or_else(|| bad("has been freed, or was never a handle"))?;
        let object = object.downcast_ref::<Mutex<Self::Object>>().ok_or_else(|| bad("is a handle of another kind"))?;
        match object.try_lock() {
            Ok(mut object) => work(&mut object),
            Err(TryLockError::WouldBlock) => {
                Err(bad("is in use, by another thread or by the call that is calling back"))
            }
            Err(TryLockError::Poisoned(_)) => {
                Err(IntercutResult::Internal.because(format!("an earlier bug has spoilt the {}", Self::NAME)))
            }
        }
    }
}

struct Registry {
    last: usize,
    objects: BTreeMap<usize, Arc<dyn Any + Send + Sync>>,
}

fn registry() -> MutexGuard<'static, Registry> {
    static REGISTRY: Mutex<Registry> = Mutex::new(Registry { last: 0, objects: BTreeMap::new() });
    REGISTRY.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn insert<H: Handle>(object: H::Object) -> *mut H {
    let mut registry = registry();
    registry.last += 1;
    let number = registry.last;
    registry.objects.insert(number, Arc::new(Mutex::new(object)));
    std::ptr::without_provenance_mut(number)
}

/// Frees a handle of any kind. Null does nothing. A stream says goodbye to its relay, and closes its log.
#[unsafe(no_mangle)]
pub extern "C" fn intercut_free(handle: *const c_void) -> IntercutResult {
    guard(|| {
        // A goodbye can take a moment, so the object is dropped once the registry is free again.
        let object = registry().objects.remove(&handle.addr());
        if object.is_none() && !handle.is_null() {
            return Err(IntercutResult::BadHandle.because("the handle has been freed already, or was never one"));
        }
        Ok(())
    })
}
