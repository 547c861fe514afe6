//! Structs of named numbers with legal ranges, declared once for code, scenes, snapshots and the manual.

/// The kind of value that a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// Any number.
    Real,
    /// A whole number.
    Whole,
    /// On or off, as 1 or 0.
    Switch,
}

/// A type that a field can have.
pub trait Value {
    /// Its kind.
    const FORM: Form;
    /// The value as a number.
    fn number(self) -> f64;
    /// The value from a number.
    fn from_number(number: f64) -> Self;
}

macro_rules! values {
    ($($type:ty, $form:ident, $convert:expr;)*) => {$(
        impl Value for $type {
            const FORM: Form = Form::$form;
            fn number(self) -> f64 {
                self.into()
            }
            fn from_number(number: f64) -> Self {
                $convert(number)
            }
        }
    )*};
}

values! {
    f32, Real, |number| number as f32;
    u32, Whole, |number| number as u32;
    bool, Switch, |number| number != 0.0;
}

/// One field of a `T`.
pub struct Field<T> {
    /// Its name in code and in scenes.
    pub name: &'static str,
    /// Its kind.
    pub form: Form,
    /// The least and the greatest legal value.
    pub range: [f32; 2],
    /// Reads it.
    pub get: fn(&T) -> f64,
    /// Writes it, unchecked.
    pub set: fn(&mut T, f64),
}

/// A struct that lists its fields.
pub trait Tunable: Sized + 'static {
    /// Every numeric field.
    const FIELDS: &'static [Field<Self>];
}

/// Declares a [`Tunable`] struct. Each field reads `name: type = default, [least, greatest];`.
#[macro_export]
macro_rules! tunable {
    (
        $(#[$meta:meta])*
        pub struct $name:ident {
            $($(#[$other_doc:meta])* pub $other:ident: $other_type:ty = $other_default:expr;)*
        } {
            $($(#[$doc:meta])* $field:ident: $type:ty = $default:expr, [$least:literal, $most:literal];)*
        }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$other_doc])* pub $other: $other_type,)*
            $(
                $(#[$doc])*
                #[doc = concat!("\n\nFrom ", $least, " to ", $most, ".")]
                pub $field: $type,
            )*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($other: $other_default,)* $($field: $default,)* }
            }
        }

        impl $crate::base::tunable::Tunable for $name {
            const FIELDS: &'static [$crate::base::tunable::Field<Self>] = &[$($crate::base::tunable::Field {
                name: stringify!($field),
                form: <$type as $crate::base::tunable::Value>::FORM,
                range: [$least as f32, $most as f32],
                get: |owner| $crate::base::tunable::Value::number(owner.$field),
                set: |owner, number| owner.$field = $crate::base::tunable::Value::from_number(number),
            },)*];
        }
    };
}
