//! Turns raw pointers into references, and errors and panics into `false`.

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

use siltwater_jobs::StandardFloats;
use siltwater_kernels::base::tunable::{Field, Form, Tunable};

pub(crate) type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const NULL: &str = "a pointer is null";

/// A longer message is cut.
const LONGEST_ERROR: usize = 2047;

thread_local! {
    /// It has no destructor, so it is still there for a handler of `atexit`.
    static LAST_ERROR: RefCell<[u8; LONGEST_ERROR + 1]> = const { RefCell::new([0; LONGEST_ERROR + 1]) };
    static LAST_PLACE: Cell<(Option<usize>, Option<[i32; 2]>)> = const { Cell::new((None, None)) };
}

/// Why the last call on this thread failed. The text lasts until the next one does.
#[unsafe(no_mangle)]
pub extern "C" fn silt_error() -> *const c_char {
    LAST_ERROR.with_borrow(|error| error.as_ptr().cast())
}

/// The line of a scene that this is about, from 1, or else 0.
#[unsafe(no_mangle)]
pub extern "C" fn silt_error_line() -> usize {
    LAST_PLACE.get().0.unwrap_or(0)
}

/// Gives the column and row of the chunk of a map that it is about. If there is none, it returns false and leaves the error.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_error_chunk(chunk: *mut [i32; 2]) -> bool {
    // SAFETY: the caller passes null or a valid pointer.
    LAST_PLACE.get().1.zip(unsafe { out(chunk) }.ok()).map(|(found, chunk)| chunk.write(found)).is_some()
}

pub(crate) fn run(work: impl FnOnce() -> Result<()>) -> bool {
    let _floats = StandardFloats::enter();
    let outcome = catch_unwind(AssertUnwindSafe(work));
    let message = match &outcome {
        Ok(Ok(())) => return true,
        Ok(Err(error)) => error.to_string(),
        Err(_) => "an internal error; free this world".to_owned(),
    };
    let own = outcome.as_ref().ok().and_then(|result| result.as_ref().err()?.downcast_ref::<siltwater::Error>());
    LAST_PLACE.set(own.map_or((None, None), |error| (error.line(), error.chunk())));
    let letters = message.char_indices().take_while(|(at, letter)| at + letter.len_utf8() <= LONGEST_ERROR);
    let text: String = letters.map(|(_, letter)| if letter == '\0' { ' ' } else { letter }).chain(['\0']).collect();
    LAST_ERROR.with_borrow_mut(|error| error[..text.len()].copy_from_slice(text.as_bytes()));
    false
}

/// The body of an exported function.
macro_rules! guard {
    ($($body:tt)*) => {
        // SAFETY: the only unsafe calls in a body are to this module, with the caller's own pointers, which the
        // header requires to be null or valid.
        $crate::guard::run(|| unsafe {
            $($body)*
            Ok(())
        })
    };
}
pub(crate) use guard;

pub(crate) unsafe fn borrow<'a, T>(pointer: *const T) -> Result<&'a T> {
    // SAFETY: the caller passes null or a valid pointer.
    Ok(unsafe { pointer.as_ref() }.ok_or(NULL)?)
}

pub(crate) unsafe fn borrow_mut<'a, T>(pointer: *mut T) -> Result<&'a mut T> {
    // SAFETY: the caller passes null or a valid pointer.
    Ok(unsafe { pointer.as_mut() }.ok_or(NULL)?)
}

/// Where a result goes. It need not be initialised.
pub(crate) unsafe fn out<'a, T>(pointer: *mut T) -> Result<&'a mut std::mem::MaybeUninit<T>> {
    // SAFETY: the caller passes null or a valid pointer, and `MaybeUninit<T>` has the layout of `T`.
    unsafe { borrow_mut(pointer.cast()) }
}

/// An empty one may be null.
pub(crate) unsafe fn slice<'a, T>(first: *const T, count: usize) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    // SAFETY: the pointer is not null, and the caller vouches for `count` values there.
    Ok((!first.is_null()).then(|| unsafe { std::slice::from_raw_parts(first, count) }).ok_or(NULL)?)
}

/// An empty one may be null.
pub(crate) unsafe fn slice_mut<'a, T>(first: *mut T, count: usize) -> Result<&'a mut [T]> {
    if count == 0 {
        return Ok(&mut []);
    }
    // SAFETY: the pointer is not null, and the caller vouches for `count` values there.
    Ok((!first.is_null()).then(|| unsafe { std::slice::from_raw_parts_mut(first, count) }).ok_or(NULL)?)
}

pub(crate) unsafe fn text<'a>(pointer: *const c_char) -> Result<&'a str> {
    // SAFETY: the pointer is not null, and the caller vouches for a terminated string there.
    let text = (!pointer.is_null()).then(|| unsafe { CStr::from_ptr(pointer) }).ok_or(NULL)?;
    Ok(text.to_str().map_err(|error| format!("a text or path is not UTF-8, from byte {}", error.valid_up_to()))?)
}

/// Gives the number of some items, and the first `capacity` of them.
pub(crate) unsafe fn list<T>(
    items: impl IntoIterator<Item = T>,
    first: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result<()> {
    // SAFETY: the caller passes null or a valid pointer.
    let count = unsafe { out(count) }?.write(0);
    for item in items {
        if *count < capacity {
            // SAFETY: the caller vouches for `capacity` values there. Null fails with the first.
            unsafe { out(first.wrapping_add(*count)) }?.write(item);
        }
        *count += 1;
    }
    Ok(())
}

/// Writes a struct that may grow, for a host whose header gives it `size` bytes. Fields that we lack are zeros.
pub(crate) unsafe fn write_sized<T>(value: T, to: *mut T, size: usize) -> Result<()> {
    if to.is_null() {
        return Err(NULL.into());
    }
    let common = size.min(size_of::<T>());
    // SAFETY: the pointer is not null, the caller vouches for `size` bytes there, and `value` has `common` bytes.
    unsafe {
        to.cast::<u8>().copy_from_nonoverlapping((&raw const value).cast(), common);
        to.cast::<u8>().add(common).write_bytes(0, size - common);
    }
    Ok(())
}

/// Gives the number of some such structs, and the first `capacity` of them.
pub(crate) unsafe fn list_sized<T>(
    items: impl IntoIterator<Item = T>,
    first: *mut T,
    size: usize,
    capacity: usize,
    count: *mut usize,
) -> Result<()> {
    // SAFETY: the caller passes null or a valid pointer.
    let count = unsafe { out(count) }?.write(0);
    for item in items {
        if *count < capacity {
            // SAFETY: the caller vouches for `capacity` times `size` bytes there. Null fails with the first.
            unsafe { write_sized(item, first.wrapping_byte_add(*count * size), size) }?;
        }
        *count += 1;
    }
    Ok(())
}

/// Gives the bytes that a text needs with its final zero, and as many whole letters of it as fit before a zero.
pub(crate) unsafe fn list_text(text: &str, first: *mut c_char, capacity: usize, count: *mut usize) -> Result<()> {
    let fitting = (0..capacity.min(text.len() + 1)).rfind(|&end| text.is_char_boundary(end)).unwrap_or(0);
    // SAFETY: the caller passes null or valid pointers, and vouches for `capacity` bytes.
    unsafe {
        list(text[..fitting].bytes().chain([0]), first.cast(), capacity, count)?;
        out(count)?.write(text.len() + 1);
    }
    Ok(())
}

/// The number of one of some choices, or else the greatest.
pub(crate) fn number_of<T: PartialEq>(choices: &[T], chosen: T) -> u32 {
    choices.iter().position(|choice| *choice == chosen).map_or(u32::MAX, |nth| nth as u32)
}

/// The field of that name. The engine checks its range when it is given the whole.
pub(crate) fn field<T: Tunable>(name: &str) -> Result<&'static Field<T>> {
    Ok(T::FIELDS.iter().find(|field| field.name == name).ok_or_else(|| format!("there is no field `{name}`"))?)
}

/// Sets it.
pub(crate) fn set_field<T: Tunable>(owner: &mut T, name: &str, value: f64) -> Result<()> {
    let field = field::<T>(name)?;
    if field.form != Form::Real
        && !(value.fract() == 0.0 && (field.range[0]..=field.range[1]).contains(&(value as f32)))
    {
        return Err(format!(
            "`{name}` must be a whole number from {} to {}, not {value}",
            field.range[0], field.range[1]
        )
        .into());
    }
    (field.set)(owner, value);
    Ok(())
}

/// One of some choices, by its number.
pub(crate) fn choose<T: Copy>(what: &str, choices: &[T], number: u32) -> Result<T> {
    Ok(*choices.get(number as usize).ok_or_else(|| format!("there is no {what} number {number}"))?)
}
