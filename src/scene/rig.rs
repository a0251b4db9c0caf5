//! Skins and morph targets, and the bounds of what they deform.

use glam::{Affine3A, Vec3};

use super::{bounds::Bounds, geometry::Geometry};

/// How one node's mesh is deformed.
#[derive(Clone)]
pub struct Rig {
    /// One of the scene's skins.
    pub skin: Option<usize>,
    /// Morph target weights: no fewer than the morph targets of any of its objects.
    pub weights: Vec<f32>,
}

#[derive(Clone)]
pub struct Joint {
    pub node: usize,
    /// glTF's inverse bind matrix.
    pub joint_from_mesh: Affine3A,
}

/// Enough of a geometry to bound it in any pose, with no look at its vertices.
pub struct Extent {
    /// Of the vertices as they are stored. All of these bounds are in the mesh's own space.
    pub at_rest: Bounds,
    /// Of each morph target's displacements.
    displacements: Vec<Bounds>,
    /// Of the vertices that each joint moves.
    of_joints: Vec<Bounds>,
}

impl Extent {
    pub fn of(geometry: &Geometry) -> Self {
        let mut of_joints: Vec<Bounds> = Vec::new();
        for set in &geometry.influences {
            for (influences, &position) in set.iter().zip(&geometry.positions) {
                for influence in influences.iter().filter(|influence| influence.weight > 0.0) {
                    let joint = influence.joint as usize;
                    if joint >= of_joints.len() {
                        of_joints.resize(joint + 1, Bounds::EMPTY);
                    }
                    of_joints[joint] = of_joints[joint].union(Bounds::around(position, Vec3::ZERO));
                }
            }
        }
        let displacements = geometry.morph_targets.iter().map(Geometry::bounds).collect();
        Self { at_rest: geometry.bounds(), displacements, of_joints }
    }

    /// A skinned vertex is a blend of points in its joints' boxes, so it stays within the box around those.
    pub fn deformed(&self, weights: &[f32], joints: &[Affine3A]) -> Bounds {
        if joints.is_empty() || self.of_joints.is_empty() {
            return self.morphed(self.at_rest, weights);
        }
        let mut all = Bounds::EMPTY;
        for (&bounds, joint) in self.of_joints.iter().zip(joints) {
            if !bounds.is_empty() {
                all = all.union(self.morphed(bounds, weights).transformed(joint));
            }
        }
        all
    }

    /// Holds any vertex of `bounds`, once the morph targets have moved it.
    fn morphed(&self, mut bounds: Bounds, weights: &[f32]) -> Bounds {
        for (displacement, &weight) in self.displacements.iter().zip(weights) {
            if !displacement.is_empty() {
                let centre = bounds.centre() + displacement.centre() * weight;
                let half_size = bounds.half_size() + displacement.half_size() * weight.abs();
                bounds = Bounds::around(centre, half_size);
            }
        }
        bounds
    }
}
