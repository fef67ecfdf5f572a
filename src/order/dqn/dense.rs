//! A product of small matrices that stays on the calling thread.
//!
//! Unless an environment variable says otherwise, candle's own `matmul` counts the machine's cores
//! afresh on every call, which takes far longer than a product of this size, and it hands larger
//! products to rayon's global pool, which has requests to serve.

use candle_core::{CpuStorage, CustomOp2, Layout, Result, Shape, Tensor, bail};

pub fn matmul(left: &Tensor, right: &Tensor) -> Result<Tensor> {
    left.apply_op2(&right.contiguous()?, Product)
}

/// The left factor may have any strides; the right one must be contiguous.
struct Product;

impl CustomOp2 for Product {
    fn name(&self) -> &'static str {
        "small-matmul"
    }

    fn cpu_fwd(
        &self,
        left: &CpuStorage,
        left_layout: &Layout,
        right: &CpuStorage,
        right_layout: &Layout,
    ) -> Result<(CpuStorage, Shape)> {
        let ((rows, inner), (right_rows, width)) =
            (left_layout.shape().dims2()?, right_layout.shape().dims2()?);
        if inner != right_rows || width == 0 || !right_layout.is_contiguous() {
            bail!("cannot multiply {left_layout:?} by {right_layout:?}");
        }
        let left = &left.as_slice::<f32>()?[left_layout.start_offset()..];
        let right = &right.as_slice::<f32>()?[right_layout.start_offset()..][..inner * width];
        let (row_stride, column_stride) = (left_layout.stride()[0], left_layout.stride()[1]);

        let mut product = vec![0.0; rows * width];
        for (row, sums) in product.chunks_exact_mut(width).enumerate() {
            for (column, terms) in right.chunks_exact(width).enumerate() {
                let factor = left[row * row_stride + column * column_stride];
                // Most activations, and most of their gradients, are zero.
                if factor != 0.0 {
                    add_scaled(sums, factor, terms);
                }
            }
        }
        Ok((CpuStorage::F32(product), (rows, width).into()))
    }

    fn bwd(
        &self,
        left: &Tensor,
        right: &Tensor,
        _product: &Tensor,
        gradient: &Tensor,
    ) -> Result<(Option<Tensor>, Option<Tensor>)> {
        Ok((Some(matmul(gradient, &right.t()?)?), Some(matmul(&left.t()?, gradient)?)))
    }
}

pub fn add_scaled(sums: &mut [f32], factor: f32, terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += factor * term;
    }
}

#[cfg(test)]
mod tests {
    use candle_core::{Device, Var};

    use super::*;

    #[test]
    fn products_and_gradients_match_candles() -> Result<()> {
        let left = Var::new(&[[0f32, 2.0], [1.0, 0.0], [-1.0, 4.0]], &Device::Cpu)?;
        let right = Var::new(&[[1f32, 2.0, 0.0, -2.0], [3.0, 5.0, 7.0, 1.0]], &Device::Cpu)?;
        let with_gradients = |product: Tensor| -> Result<Vec<Vec<Vec<f32>>>> {
            let gradients = product.sqr()?.sum_all()?.backward()?;
            let [left, right] =
                [&left, &right].map(|factor| gradients.get(factor).expect("a gradient"));
            [&product, left, right].into_iter().map(Tensor::to_vec2).collect()
        };
        assert_eq!(with_gradients(matmul(&left, &right)?)?, with_gradients(left.matmul(&right)?)?);
        Ok(())
    }
}
