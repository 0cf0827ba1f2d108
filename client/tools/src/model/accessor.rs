//! What must hold of an accessor before `gltf` may read it, since that takes it on trust.

use gltf::accessor::{DataType, Dimensions};
use gltf::buffer::{Data, View};
use gltf::{Accessor, Buffer};

pub(super) const FLOAT: &[DataType] = &[DataType::F32];
/// Shares from 0 to 1.
pub(super) const UNSIGNED: &[DataType] = &[DataType::F32, DataType::U8, DataType::U16];

#[derive(Clone, Copy)]
pub(super) struct Buffers<'a>(pub(super) &'a [Data]);

impl<'a> Buffers<'a> {
    pub(super) fn get(self, buffer: Buffer<'_>) -> Option<&'a [u8]> {
        self.0.get(buffer.index()).map(|data| &data[..])
    }

    pub(super) fn view(self, view: &View<'_>) -> Option<&'a [u8]> {
        self.get(view.buffer())?.get(view.offset()..)?.get(..view.length())
    }

    /// How many items it has, if they are of a shape and a type that `what` may have, and lie within their buffer.
    pub(super) fn check(
        self,
        accessor: &Accessor<'_>,
        shapes: &[Dimensions],
        types: &[DataType],
        what: &str,
    ) -> Result<usize, String> {
        let holds = |view: View<'_>, offset: usize, count: usize, size: usize| {
            let stride = view.stride().unwrap_or(size);
            let end = || count.checked_sub(1)?.checked_mul(stride)?.checked_add(size)?.checked_add(offset);
            stride >= size && self.view(&view).zip(end()).is_some_and(|(bytes, end)| end <= bytes.len())
        };
        let (count, size) = (accessor.count(), accessor.size());
        let is_dense = accessor.view().is_some_and(|view| holds(view, accessor.offset(), count, size));
        let is_sparse = accessor.sparse().is_none_or(|sparse| {
            let (indices, values) = (sparse.indices(), sparse.values());
            holds(indices.view(), indices.offset(), sparse.count(), indices.index_type().size())
                && holds(values.view(), values.offset(), sparse.count(), size)
        });
        if is_dense && is_sparse && shapes.contains(&accessor.dimensions()) && types.contains(&accessor.data_type()) {
            Ok(count)
        } else {
            Err(format!("its {what} are damaged (accessor {})", accessor.index()))
        }
    }
}
