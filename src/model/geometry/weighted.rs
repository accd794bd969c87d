//! Variants with weights, one of which is picked for each block.

/// At least one variant, each with its weight.
pub(crate) struct Weighted<T>(Vec<WeightedVariant<T>>);

pub(crate) struct WeightedVariant<T> {
    pub(crate) weight: u32,
    pub(crate) value: T,
}

impl<T> Weighted<T> {
    pub(crate) fn new(variants: Vec<WeightedVariant<T>>) -> Self {
        Self(variants)
    }

    pub(crate) fn only(value: T) -> Self {
        Self(vec![WeightedVariant { weight: 1, value }])
    }

    /// `draw` gives a number below the total weight. It is not called if there is no choice.
    pub(crate) fn pick(&self, draw: impl FnOnce(u32) -> u32) -> &T {
        if let [only] = &self.0[..] {
            return &only.value;
        }
        let weights = self.0.iter().map(|variant| variant.weight);
        let total = weights.fold(0, u32::saturating_add);
        let mut left = draw(total.min(i32::MAX as u32));
        let mut index = 0;
        while left >= self.0[index].weight {
            left -= self.0[index].weight;
            index += 1;
        }
        &self.0[index].value
    }

    pub(crate) fn has_choice(&self) -> bool {
        self.0.len() > 1
    }

    pub(crate) fn into_first(mut self) -> T {
        self.0.swap_remove(0).value
    }

    pub(crate) fn variant_mut(&mut self, index: usize) -> &mut T {
        &mut self.0[index].value
    }

    pub(crate) fn variants(&self) -> impl Iterator<Item = &T> {
        self.0.iter().map(|variant| &variant.value)
    }

    pub(crate) fn variants_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.0.iter_mut().map(|variant| &mut variant.value)
    }

    pub(crate) fn map<U>(self, mut change: impl FnMut(T) -> U) -> Weighted<U> {
        let map_value = |WeightedVariant { weight, value }| WeightedVariant {
            weight,
            value: change(value),
        };
        Weighted(self.0.into_iter().map(map_value).collect())
    }
}
