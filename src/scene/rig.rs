//! Skins and morph targets, and the bounds of what they deform.

use glam::{Affine3A, Vec3};

use super::{bounds::Bounds, geometry::Geometry};

/// How one node's mesh is deformed.
#[derive(Clone)]
pub struct Rig {
    /// One of the scene's skins.
    pub skin: Option<usize>,
    /// No fewer than the morph targets of any of its objects.
    pub weights: Vec<f32>,
}

#[derive(Clone)]
pub struct Joint {
    pub node: usize,
    pub joint_from_mesh: Affine3A,
}

/// Enough of a geometry to bound it in any pose, with no look at its vertices.
pub struct Extent {
    pub at_rest: Bounds,
    /// Of each morph target's displacements.
    displacements: Vec<Bounds>,
    /// Of the vertices that each joint moves.
    of_joints: Vec<Bounds>,
}

impl Extent {
    pub fn of(geometry: &Geometry) -> Self {
        let mut of_joints = Vec::new();
        for (influences, &position) in geometry.influences.iter().flat_map(|set| set.iter().zip(&geometry.positions)) {
            for joint in influences.iter().filter(|it| it.weight > 0.0).map(|it| it.joint as usize) {
                of_joints.resize(of_joints.len().max(joint + 1), Bounds::EMPTY);
                of_joints[joint] = of_joints[joint].union(Bounds::around(position, Vec3::ZERO));
            }
        }
        let displacements = geometry.morph_targets.iter().map(Geometry::bounds).collect();
        Self { at_rest: geometry.bounds(), displacements, of_joints }
    }

    /// A skinned vertex is a blend of points in its joints' boxes, so it stays within the box around those.
    pub fn deformed(&self, weights: &[f32], joints: &[Affine3A]) -> Bounds {
        let morphed = |bounds: &Bounds| {
            let moves = self.displacements.iter().zip(weights).filter(|(displacement, _)| !displacement.is_empty());
            moves.fold(*bounds, |sum, (it, weight)| {
                Bounds::around(sum.centre() + it.centre() * weight, sum.half_size() + it.half_size() * weight.abs())
            })
        };
        if joints.is_empty() || self.of_joints.is_empty() {
            return morphed(&self.at_rest);
        }
        let parts = self.of_joints.iter().zip(joints).filter(|(bounds, _)| !bounds.is_empty());
        parts.map(|(bounds, joint)| morphed(bounds).transformed(joint)).fold(Bounds::EMPTY, Bounds::union)
    }
}
