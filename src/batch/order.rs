//! The order in which PyTorch's samplers give indices.

/// The engine of a `torch.Generator` on the CPU.
#[derive(Clone, Debug)]
pub struct Mt19937(rand_mt::Mt);

impl Mt19937 {
    /// As `manual_seed`, which keeps only the low 32 bits.
    pub fn new(seed: u64) -> Self {
        Mt19937(rand_mt::Mt::new(seed as u32))
    }

    pub fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// As `torch.empty((), dtype=torch.int64).random_()`, which loaders and samplers call for a seed.
    pub fn next_seed(&mut self) -> u64 {
        (u64::from(self.next_u32()) << 32 | u64::from(self.next_u32())) & (u64::MAX >> 1)
    }

    /// Fixes the item at `index`, as one step of `randperm` does.
    pub(super) fn settle<T>(&mut self, items: &mut [T], index: usize) {
        let left = (items.len() - index) as u32;
        items.swap(index, index + (self.next_u32() % left) as usize);
    }
}

pub fn randperm(length: u32, generator: &mut Mt19937) -> Vec<u32> {
    let mut order: Vec<u32> = (0..length).collect();
    for index in 0..order.len().saturating_sub(1) {
        generator.settle(&mut order, index);
    }
    order
}

/// One whole epoch of `DataLoader(shuffle=True, generator=generator)`.
pub fn loader_shuffle(length: u32, generator: &mut Mt19937) -> Vec<u32> {
    generator.next_seed();
    let order = randperm(length, generator);
    // RandomSampler draws a second permutation, of which it takes nothing.
    randperm(length, generator);
    order
}

/// What a DistributedSampler gives one rank. `shuffle` is its seed plus the epoch.
pub fn distributed_indices(
    length: u32,
    world_size: u32,
    rank: u32,
    shuffle: Option<u64>,
    drop_last: bool,
) -> Vec<u32> {
    let order = match shuffle {
        Some(seed) => randperm(length, &mut Mt19937::new(seed)),
        None => (0..length).collect(),
    };
    let each = if drop_last { length / world_size } else { length.div_ceil(world_size) };
    (0..each).map(|turn| order[((turn * world_size + rank) % length) as usize]).collect()
}

pub fn into_batches(order: &[u32], batch_size: u32, drop_last: bool) -> Vec<Vec<u32>> {
    let size = batch_size as usize;
    order.chunks(size).filter(|batch| !drop_last || batch.len() == size).map(<[u32]>::to_vec).collect()
}
