//! The results as a table, as tab-separated values and as a chart.

use std::io;

use crate::rows::Row;

const DOCS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/docs");

/// The least cost that each contender had on one row, if it ran.
pub(crate) struct Best {
    pub(crate) row: &'static Row,
    pub(crate) irattr: Option<f64>,
    pub(crate) llvm_routes: Vec<(&'static str, Option<f64>)>,
    pub(crate) internment: Option<f64>,
    pub(crate) plain_vec: Option<f64>,
    pub(crate) locked_2012: Option<f64>,
}

impl Best {
    pub(crate) fn new(row: &'static Row, llvm_routes: &[&'static str]) -> Best {
        let llvm_routes = llvm_routes.iter().map(|&route| (route, None)).collect();
        Best {
            row,
            llvm_routes,
            irattr: None,
            internment: None,
            plain_vec: None,
            locked_2012: None,
        }
    }

    /// LLVM's cost on its fastest route.
    fn llvm(&self) -> Option<f64> {
        self.llvm_routes.iter().filter_map(|(_, cost)| *cost).min_by(f64::total_cmp)
    }

    pub(crate) fn drop_slow_routes(&mut self) {
        const BEYOND_NOISE: f64 = 1.2;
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

/// For each row, the run whose ratio is the median; of an even number, the lower.
pub(crate) fn medians(runs: Vec<Vec<Best>>) -> Vec<Best> {
    let mut runs: Vec<_> = runs.into_iter().map(Vec::into_iter).collect();
    let next_row = || {
        let mut all: Vec<_> = runs.iter_mut().filter_map(Iterator::next).collect();
        all.sort_by(|a, b| a.ratio().unwrap_or(0.0).total_cmp(&b.ratio().unwrap_or(0.0)));
        Some(all.swap_remove(all.len().checked_sub(1)? / 2))
    };
    std::iter::from_fn(next_row).collect()
}

pub(crate) fn tsv(results: &[Best]) -> String {
    let line = |best: &Best| {
        let cells = [best.irattr, best.llvm(), best.ratio()].map(figure);
        format!("{}\t{}\n", best.row.name, cells.join("\t"))
    };
    results.iter().map(line).fold("row\tirattr\tLLVM\tratio\n".to_owned(), |all, line| all + &line)
}

const HEADING: &str =
    "| Row | Work | irattr | LLVM 22 | Ratio | `ArcIntern` | `Vec` | 2012 locks |";

/// In Markdown. Costs are nanoseconds for one operation, and bytes for `memory`.
pub(crate) fn table(results: &[Best]) -> String {
    let line = |best: &Best| {
        let Row { name, work } = best.row;
        let [ours, llvm, ratio] = [best.irattr, best.llvm(), best.ratio()].map(figure);
        let others = [best.internment, best.plain_vec, best.locked_2012].map(figure).join(" | ");
        format!("| `{name}` | {work} | {ours} | {llvm} | **{ratio}** | {others} |\n")
    };
    let start = format!("{HEADING}\n|---|---|{}\n", "---:|".repeat(6));
    results.iter().map(line).fold(start, |all, line| all + &line)
}

/// Replaces the table in `docs/performance.md`, and the chart beside it.
pub(crate) fn publish(results: &[Best]) -> io::Result<()> {
    let path = format!("{DOCS}/performance.md");
    let page = std::fs::read_to_string(&path)?;
    let parts = page.split_once(HEADING);
    let parts = parts.and_then(|(before, rest)| Some((before, rest.split_once("\n\n")?.1)));
    let (before, after) = parts.ok_or_else(|| io::Error::other(format!("{path} has no table")))?;
    std::fs::write(&path, format!("{before}{}\n{after}", table(results)))?;
    std::fs::write(format!("{DOCS}/versus.svg"), chart(results))
}

/// A bar per ratio on a logarithmic scale: wins to the right of 1, losses to the left.
fn chart(results: &[Best]) -> String {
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
            (best.row.name, figure(Some(ratio)), y + 12, x + width + 6.0);
        svg += &format!(
            r#"<text x="10" y="{baseline}">{row}</text><rect x="{x:.0}" y="{y}" width="{width:.0}" height="16" fill="{colour}"/><text x="{after:.0}" y="{baseline}">{label}×</text>
"#
        );
    }
    svg + "</svg>\n"
}
