//! A user's names, texts and numbers in, LaTeX that shows them and does nothing else out.

/// The first line of a fragment that has arrays.
pub const NEEDS: &str = "% This needs the packages amsmath and graphicx.\n";

/// From α on. The final sigma is among them, and omicron has no command.
const GREEK: [&str; 25] = [
    r"\alpha",
    r"\beta",
    r"\gamma",
    r"\delta",
    r"\varepsilon",
    r"\zeta",
    r"\eta",
    r"\theta",
    r"\iota",
    r"\kappa",
    r"\lambda",
    r"\mu",
    r"\nu",
    r"\xi",
    "o",
    r"\pi",
    r"\rho",
    r"\varsigma",
    r"\sigma",
    r"\tau",
    r"\upsilon",
    r"\varphi",
    r"\chi",
    r"\psi",
    r"\omega",
];
/// From Α on. Those that look like Latin letters are set as such.
const CAPITALS: [&str; 25] = [
    "A",
    "B",
    r"\Gamma",
    r"\Delta",
    "E",
    "Z",
    "H",
    r"\Theta",
    "I",
    "K",
    r"\Lambda",
    "M",
    "N",
    r"\Xi",
    "O",
    r"\Pi",
    "P",
    "",
    r"\Sigma",
    "T",
    r"\Upsilon",
    r"\Phi",
    "X",
    r"\Psi",
    r"\Omega",
];
/// Signs that the language reads, and that pdflatex does not.
const SIGNS: [(char, &str); 5] =
    [('−', "-"), ('≤', r"\le"), ('≥', r"\ge"), ('≠', r"\ne"), ('↔', r"\leftrightarrow")];

/// For text mode.
pub fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            '\\' => latex += r"\textbackslash{}",
            '^' => latex += r"\textasciicircum{}",
            '~' => latex += r"\textasciitilde{}",
            '<' => latex += r"\textless{}",
            '>' => latex += r"\textgreater{}",
            '|' => latex += r"\textbar{}",
            // These would join their neighbours, or end an optional argument.
            '-' | '`' | '[' | ']' => latex.extend(['{', character, '}']),
            _ if character.is_control() => latex.push(' '),
            _ => match in_maths(character) {
                Some(symbol) => latex += &format!(r"\ensuremath{{{symbol}}}"),
                None => latex.push(character),
            },
        }
    }
    latex
}

fn in_maths(character: char) -> Option<&'static str> {
    let from = |first: char, letters: [&'static str; 25]| {
        letters.get((character as usize).checked_sub(first as usize)?).copied()
    };
    let sign = SIGNS.iter().find(|(sign, _)| *sign == character).map(|(_, symbol)| *symbol);
    sign.or(from('α', GREEK)).or(from('Α', CAPITALS))
}

/// For maths mode, as are all that follow.
pub fn name(name: &str) -> String {
    match name.as_bytes() {
        [_] => name.to_owned(),
        _ if name.is_ascii() => format!(r"\mathit{{{}}}", escaped(name)),
        _ => format!(r"\text{{\textit{{{}}}}}", escaped(name)),
    }
}

/// A set and its index have one name in a model, and must look different here.
pub fn set(name: &str) -> String {
    match name.as_bytes() {
        [letter] if letter.is_ascii_uppercase() => format!(r"\mathcal{{{name}}}"),
        _ => format!(r"\text{{\textsf{{{}}}}}", escaped(name)),
    }
}

pub fn label(label: &str) -> String {
    format!(r"\text{{{}}}", escaped(label))
}

pub fn number(value: f64) -> String {
    if value.is_infinite() {
        return if value > 0.0 { r"\infty" } else { r"-\infty" }.to_owned();
    }
    let shortest = format!("{value:?}");
    match shortest.split_once('e') {
        Some(("1", exponent)) => format!("10^{{{exponent}}}"),
        Some((digits, exponent)) => format!(r"{digits} \times 10^{{{exponent}}}"),
        None => value.to_string(),
    }
}

/// A name with its subscripts, as in `ship[A,2]`, and with what follows them, as in `x[1].upper`.
pub fn entry(entry: &str) -> String {
    let primed = |stem: &str| match stem.strip_suffix('\'') {
        Some(stem) => name(stem) + "'",
        None => name(stem),
    };
    let parts = entry.split_once('[').and_then(|(stem, rest)| Some((stem, rest.rsplit_once(']')?)));
    match parts {
        Some((stem, (labels, ""))) => format!("{}_{{{}}}", name(stem), label(labels)),
        Some((stem, (labels, "'"))) => format!("{}'_{{{}}}", name(stem), label(labels)),
        Some((stem, (labels, rest))) => {
            format!("{}_{{{}}}{}", name(stem), label(labels), label(rest))
        }
        None => primed(entry),
    }
}

/// Sentences of plain text.
pub fn paragraph(sentences: &[String]) -> String {
    let lines: Vec<String> = sentences.iter().map(|sentence| escaped(sentence)).collect();
    format!("\\noindent {}\\par\n\n", lines.join("\n"))
}

/// A formula on a line of its own, which shrinks if it is wider than that.
pub fn fitted(formula: &str) -> String {
    format!(
        "\\begin{{center}}\\renewcommand{{\\arraystretch}}{{1.3}}\n\
         \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}\
         {{${formula}$}}\n\
         \\end{{center}}\n"
    )
}
