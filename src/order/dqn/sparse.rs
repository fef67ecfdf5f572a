//! A constant sparse matrix that candle can multiply by and differentiate through.

use std::sync::Arc;

use candle_core::{CpuStorage, CustomOp1, Layout, Result, Shape, Tensor, bail};

use super::dense::add_scaled;

#[derive(Clone, Copy)]
pub struct Entry {
    pub row: usize,
    pub column: usize,
    pub value: f32,
}

/// Entries in the same place add up.
#[derive(Clone)]
pub struct Sparse {
    rows: usize,
    entries: Arc<Vec<Entry>>,
}

impl Sparse {
    pub fn new(rows: usize, entries: Vec<Entry>) -> Self {
        Self { rows, entries: Arc::new(entries) }
    }

    pub fn matmul(&self, dense: &Tensor) -> Result<Tensor> {
        dense.contiguous()?.apply_op1(self.clone())
    }
}

impl CustomOp1 for Sparse {
    fn name(&self) -> &'static str {
        "sparse-matmul"
    }

    fn cpu_fwd(&self, storage: &CpuStorage, layout: &Layout) -> Result<(CpuStorage, Shape)> {
        let (_, width) = layout.shape().dims2()?;
        let Some((start, end)) = layout.contiguous_offsets() else {
            bail!("the dense factor must be contiguous")
        };
        let dense = &storage.as_slice::<f32>()?[start..end];
        let mut product = vec![0.0; self.rows * width];
        for &Entry { row, column, value } in self.entries.iter() {
            add_scaled(
                &mut product[row * width..][..width],
                value,
                &dense[column * width..][..width],
            );
        }
        Ok((CpuStorage::F32(product), (self.rows, width).into()))
    }

    fn bwd(&self, dense: &Tensor, _product: &Tensor, gradient: &Tensor) -> Result<Option<Tensor>> {
        let transposed = self.entries.iter().map(|&entry| Entry {
            row: entry.column,
            column: entry.row,
            ..entry
        });
        Self::new(dense.dim(0)?, transposed.collect()).matmul(gradient).map(Some)
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Var};

    use super::*;

    #[test]
    fn products_and_gradients_match_the_dense_matrix() -> Result<()> {
        let entries = [(0, 1, 2.0), (2, 0, -1.0), (2, 1, 1.0), (2, 1, 3.0)];
        let sparse =
            Sparse::new(3, entries.map(|(row, column, value)| Entry { row, column, value }).into());
        let dense = Tensor::new(&[[0f32, 2.0], [0.0, 0.0], [-1.0, 4.0]], &Device::Cpu)?;
        let input = Var::new(&[[1f32, 2.0], [3.0, 5.0]], &Device::Cpu)?;
        let with_gradient = |product: Tensor| -> Result<_> {
            let gradients = product.sqr()?.sum_all()?.backward()?;
            Ok((
                product.to_vec2::<f32>()?,
                gradients.get(&input).expect("a gradient").to_vec2::<f32>()?,
            ))
        };
        assert_eq!(with_gradient(sparse.matmul(&input)?)?, with_gradient(dense.matmul(&input)?)?);
        Ok(())
    }
}
