//! Declarations as they are written.

pub struct Blocks<'a>(std::marker::PhantomData<&'a ()>);
