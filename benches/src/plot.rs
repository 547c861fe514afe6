//! Line plots as SVG.

use std::path::Path;

use anyhow::Result;
use plotters::prelude::*;

const COLORS: [RGBColor; 6] = [
    RGBColor(38, 110, 200),
    RGBColor(40, 40, 40),
    RGBColor(214, 120, 30),
    RGBColor(50, 150, 90),
    RGBColor(170, 70, 160),
    RGBColor(200, 60, 60),
];

/// A named line.
pub type Line = (String, Vec<[f32; 2]>);

/// Writes a plot whose y axis starts at zero.
pub fn write(path: &Path, title: &str, [across, up]: [&str; 2], lines: &[Line]) -> Result<()> {
    let values = |axis: usize| {
        lines.iter().flat_map(|line| &line.1).map(move |point| point[axis]).filter(|value| value.is_finite())
    };
    let left = values(0).fold(f32::MAX, f32::min);
    let right = values(0).fold(0.0, f32::max);
    let top = values(1).fold(1e-6, f32::max);
    let margin = 0.04 * (right - left).max(1e-3);
    let area = SVGBackend::new(path, (480, 320)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .caption(title, ("sans-serif", 18))
        .margin(12)
        .x_label_area_size(38)
        .y_label_area_size(48)
        .build_cartesian_2d(left.min(right) - margin..right + margin, 0.0..1.45 * top)?;
    let font = ("sans-serif", 14);
    chart
        .configure_mesh()
        .max_light_lines(0)
        .x_labels(7)
        .y_labels(7)
        .label_style(font)
        .x_desc(across)
        .y_desc(up)
        .draw()?;
    for ((name, points), &color) in lines.iter().zip(COLORS.iter().cycle()) {
        let points = points.iter().filter(|point| point[1].is_finite()).map(|&[x, y]| (x, y));
        let line = chart.draw_series(LineSeries::new(points, color.filled()).point_size(2))?;
        line.label(name).legend(move |(x, y)| PathElement::new([(x, y), (x + 16, y)], color));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(font)
        .background_style(WHITE.mix(0.8))
        .draw()?;
    Ok(area.present()?)
}
