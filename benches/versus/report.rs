//! The results as a table, as tab-separated values and as a chart.

/// The least cost that each contender had on one row, if it ran.
#[derive(Default)]
pub(crate) struct Best {
    pub(crate) row: &'static str,
    pub(crate) irattr: Option<f64>,
    pub(crate) llvm_routes: Vec<(&'static str, Option<f64>)>,
    pub(crate) internment: Option<f64>,
    pub(crate) plain_vec: Option<f64>,
    pub(crate) locked_2012: Option<f64>,
}

impl Best {
    pub(crate) fn new(row: &'static str, llvm_routes: &[&'static str]) -> Best {
        let llvm_routes = llvm_routes.iter().map(|&route| (route, None)).collect();
        Best { row, llvm_routes, ..Best::default() }
    }

    /// LLVM's cost on its fastest route.
    fn llvm(&self) -> Option<f64> {
        self.llvm_routes.iter().filter_map(|(_, cost)| *cost).min_by(f64::total_cmp)
    }

    pub(crate) fn drop_slow_routes(&mut self) {
        const BEYOND_NOISE: f64 = 1.15;
        let limit = self.llvm().map(|least| least * BEYOND_NOISE);
        self.llvm_routes.retain(|(_, cost)| *cost <= limit);
    }

    /// Above 1 is our win.
    fn ratio(&self) -> Option<f64> {
        Some(self.llvm()? / self.irattr?)
    }
}

/// At least three significant digits from 1 upward.
fn figure(value: Option<f64>) -> String {
    match value {
        None => "-".to_owned(),
        Some(value @ ..10.0) => format!("{value:.2}"),
        Some(value @ ..100.0) => format!("{value:.1}"),
        Some(value) => format!("{value:.0}"),
    }
}

pub(crate) fn print_tsv(results: &[Best]) {
    println!("row\tirattr\tLLVM\tratio");
    for best in results {
        println!(
            "{}\t{}",
            best.row,
            [best.irattr, best.llvm(), best.ratio()].map(figure).join("\t")
        );
    }
}

pub(crate) fn print_table(results: &[Best]) {
    let line = |row: &str, cells: [String; 6]| {
        println!("| {row:16} |{}", cells.map(|cell| format!(" {cell:>10} |")).concat());
    };
    println!("Nanoseconds per operation; `memory` is in bytes. The ratio is LLVM over irattr.\n");
    line("Row", ["irattr", "LLVM 22", "Ratio", "ArcIntern", "Vec", "2012 locks"].map(String::from));
    line("---", ["---:"; 6].map(String::from));
    for best in results {
        let others = [best.internment, best.plain_vec, best.locked_2012];
        let cells = [best.irattr, best.llvm(), best.ratio(), others[0], others[1], others[2]];
        line(&format!("`{}`", best.row), cells.map(figure));
    }
}

/// A bar per ratio on a logarithmic scale: wins to the right of 1, losses to the left.
pub(crate) fn chart(results: &[Best]) -> String {
    const PIXELS_PER_DECADE: f64 = 130.0;
    const PARITY: f64 = 380.0;
    let height = 22 * results.len() + 50;
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{height}" font-family="sans-serif" font-size="13">
<rect width="760" height="{height}" fill="#fff"/>
<text x="10" y="20" font-weight="bold">LLVM 22's cost over irattr's, on a logarithmic scale: right of the line, irattr wins</text>
<path d="M{PARITY} 32V{height}" stroke="#444"/>
"##
    );
    for (n, best) in results.iter().enumerate() {
        let Some(ratio) = best.ratio() else { continue };
        let (y, width) = (38 + 22 * n, ratio.log10().abs() * PIXELS_PER_DECADE);
        let (x, colour) =
            if ratio < 1.0 { (PARITY - width, "#d55e00") } else { (PARITY, "#0072b2") };
        let (row, label, baseline, after) =
            (best.row, figure(Some(ratio)), y + 12, x + width + 6.0);
        svg += &format!(
            r#"<text x="10" y="{baseline}">{row}</text><rect x="{x:.0}" y="{y}" width="{width:.0}" height="16" fill="{colour}"/><text x="{after:.0}" y="{baseline}">{label}×</text>
"#
        );
    }
    svg + "</svg>\n"
}
