//! Measuring frames and pictures, and saying what the figures mean.

pub mod advice;
pub mod chart;
pub mod comparison;
pub mod contest;
pub mod difference;
pub mod figures;
pub mod light_counts;
pub mod report;
pub mod sweep;
pub mod timed_frame;
pub mod timing;
pub mod trace;
pub mod verdict;
