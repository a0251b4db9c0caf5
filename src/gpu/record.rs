//! What the recorder saw of a frame.

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct FrameRecord {
    /// In order of first use. Passes with one name are summed.
    pub passes: Vec<PassRecord>,
    /// From the recorder's creation to the submission.
    pub cpu_ms: f64,
}

#[derive(Clone, Debug, Default, serde::Serialize)]
pub struct PassRecord {
    pub name: &'static str,
    /// `None` on an adapter with no timestamp queries.
    pub gpu_ms: Option<f64>,
    pub draws: u64,
    pub triangles: u64,
    /// Estimates: targets and meshes, without material textures, overdraw or caches.
    pub bytes_read: u64,
    pub bytes_written: u64,
}

impl FrameRecord {
    pub fn pass(&self, name: &str) -> Option<&PassRecord> {
        self.passes.iter().find(|pass| pass.name == name)
    }

    pub fn gpu_ms(&self) -> Option<f64> {
        self.passes.iter().map(|pass| pass.gpu_ms).sum()
    }

    /// CPU time and then GPU time, as a frame that is waited for takes them.
    pub fn total_ms(&self) -> f64 {
        self.cpu_ms + self.gpu_ms().unwrap_or(0.0)
    }

    pub fn draws(&self) -> u64 {
        self.passes.iter().map(|pass| pass.draws).sum()
    }

    pub fn triangles(&self) -> u64 {
        self.passes.iter().map(|pass| pass.triangles).sum()
    }

    pub fn bytes_read(&self) -> u64 {
        self.passes.iter().map(|pass| pass.bytes_read).sum()
    }

    pub fn bytes_written(&self) -> u64 {
        self.passes.iter().map(|pass| pass.bytes_written).sum()
    }

    pub(super) fn add(&mut self, pass: PassRecord) {
        match self.passes.iter_mut().find(|earlier| earlier.name == pass.name) {
            Some(earlier) => {
                earlier.gpu_ms = earlier.gpu_ms.zip(pass.gpu_ms).map(|(before, more)| before + more);
                earlier.draws += pass.draws;
                earlier.triangles += pass.triangles;
                earlier.bytes_read += pass.bytes_read;
                earlier.bytes_written += pass.bytes_written;
            }
            None => self.passes.push(pass),
        }
    }
}
