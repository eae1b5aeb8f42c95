//! Setters for the types of settings, which callers cannot write as literals, so that a field can be added.

/// Gives a type one method for each `name(field: argument type)`, which sets that field and returns the whole.
/// The argument goes through the conversion after `=>`, if there is one.
macro_rules! setters {
    ($owner:ident { $($name:ident($field:ident: $argument:ty) $(=> $value:expr)?,)* }) => {
        impl $owner {$(
            #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
            #[must_use]
            pub fn $name(self, $field: $argument) -> Self {
                $(let $field = $value;)?
                Self { $field, ..self }
            }
        )*}
    };
}

pub(crate) use setters;
