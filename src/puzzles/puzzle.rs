//! A puzzle, whatever its own types are: a descriptor behind one face.

use std::fmt;

use super::instance::Described;
use super::{ALL, About, Approach, Arguments, Descriptor, Handling, Instance, ModelFile, Rules};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::remedy::Wording;
use crate::base::text::joined;
use crate::solve::Method;

/// A kind of puzzle, such as `coins`.
///
/// ```
/// use puzzlemip::Options;
/// use puzzlemip::puzzle::{Arguments, Puzzle, Request};
///
/// let options = Options::new();
/// let arguments = Arguments::new().set("disks", 2).set("posts", "NNN");
/// let tower = Puzzle::named("hanoi")?.instance(&arguments, &options)?;
///
/// let checked = tower.solve(&Request::new(), &options)?;
/// assert_eq!(checked.optimum(), Some(&4u8.into()));
/// assert_eq!(checked.runs().len(), 3);
/// assert_eq!(checked.moves().map(<[_]>::len), Some(4));
/// # Ok::<(), puzzlemip::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Puzzle(pub(crate) &'static dyn AnyDescriptor);

pub(crate) trait AnyDescriptor: Sync {
    fn about(&self) -> &About;
    fn files(&self) -> Vec<&ModelFile>;
    fn has_formula(&self) -> bool;
    fn has_nth_move(&self) -> bool;
    fn build(&'static self, arguments: &Arguments, options: &Options) -> Result<Instance>;
}

impl<P: Rules> AnyDescriptor for Descriptor<P> {
    fn about(&self) -> &About {
        &self.about
    }

    fn files(&self) -> Vec<&ModelFile> {
        self.formulations.iter().map(|formulation| &formulation.file).collect()
    }

    fn has_formula(&self) -> bool {
        self.formula.is_some()
    }

    fn has_nth_move(&self) -> bool {
        self.nth_move.is_some()
    }

    fn build(&'static self, arguments: &Arguments, options: &Options) -> Result<Instance> {
        let (rules, warning) = (self.build)(arguments, options)?;
        Ok(Instance {
            puzzle: Puzzle(self),
            inner: Box::new(Described { descriptor: self, rules }),
            warnings: warning.into_iter().collect(),
        })
    }
}

impl Puzzle {
    /// Every puzzle.
    pub fn all() -> impl Iterator<Item = Puzzle> {
        ALL.iter().copied()
    }

    /// The puzzle `coins`, `slide` or `hanoi`.
    ///
    /// # Errors
    ///
    /// For any other name.
    pub fn named(name: &str) -> Result<Self, Error> {
        Self::all().find(|puzzle| puzzle.name() == name).ok_or_else(|| {
            let known = joined(Self::all().map(Puzzle::name), ", ");
            Error::invalid(format!("there is no puzzle `{name}`"))
                .with_hint(format!("there are {known}"))
        })
    }

    /// Its name.
    pub fn name(self) -> &'static str {
        self.about().name
    }

    /// How it is played, in a few sentences.
    pub fn rules(self) -> &'static str {
        self.about().rules
    }

    /// The names of its bundled models, the most instructive first.
    pub fn formulations(self) -> impl Iterator<Item = &'static str> {
        self.files().into_iter().map(|file| file.name)
    }

    /// One instance.
    ///
    /// # Errors
    ///
    /// If an argument or a picture has a fault.
    pub fn instance(self, arguments: &Arguments, options: &Options) -> Result<Instance, Error> {
        self.0.build(&arguments.completed(self.about().parameters)?, &options.started())
    }

    /// The standard instance with this many rows or disks, or with this side.
    ///
    /// # Errors
    ///
    /// If there is none of that size.
    pub fn of_size(self, size: u64) -> Result<Instance, Error> {
        self.variant_of_size(size, &Arguments::new())
    }

    pub(crate) fn variant_of_size(self, size: u64, variant: &Arguments) -> Result<Instance> {
        let name = self.about().parameters.first().map_or("size", |size| size.name);
        self.instance(&variant.clone().set(name, size), &Options::new())
    }

    /// The data of a small instance for a bundled model, if that is one of this puzzle's.
    pub(crate) fn sample_data(self, model: &str) -> Option<String> {
        /// Enough steps for the sample instances.
        const HORIZON: u64 = 14;
        let files = self.files();
        let position = files.iter().position(|file| file.bundled_as == model)?;
        self.of_size(files[position].sample_size).ok()?.inner.data(Approach::Mip(position), HORIZON)
    }

    pub(crate) fn about(self) -> &'static About {
        self.0.about()
    }

    pub(crate) fn files(self) -> Vec<&'static ModelFile> {
        self.0.files()
    }

    pub(crate) fn file(self, approach: Approach) -> Option<&'static ModelFile> {
        match approach {
            Approach::Mip(position) | Approach::Cp(position) => self.files().get(position).copied(),
            Approach::Search | Approach::Formula => None,
        }
    }

    pub(crate) fn formulation(self, name: &str) -> Result<Approach> {
        self.formulations().position(|own| own == name).map(Approach::Mip).ok_or_else(|| {
            Error::invalid(format!("this puzzle has no formulation `{name}`"))
                .with_hint(format!("it has {}", joined(self.formulations(), ", ")))
        })
    }

    pub(crate) fn is_from_a_file(self) -> bool {
        self.about().handling == Handling::Named
    }

    pub(crate) fn runs_unasked(self, method: Method) -> bool {
        method != Method::Cp && (method != Method::Formula || self.0.has_formula())
    }

    pub(crate) fn mips(self) -> impl DoubleEndedIterator<Item = Approach> {
        (0..self.files().len()).map(Approach::Mip)
    }

    pub(crate) fn approaches(self) -> impl Iterator<Item = Approach> {
        self.mips().chain([Approach::Search, Approach::Formula])
    }

    /// How a front end's user asks for this approach.
    pub(crate) fn choice(self, approach: Approach, wording: Wording) -> String {
        match self.file(approach) {
            Some(file) if approach.method() == Method::Mip && self.files().len() > 1 => {
                wording.choice("formulation", file.name)
            }
            _ => wording.choice("method", &approach.method().to_string()),
        }
    }
}

impl fmt::Debug for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Puzzle").field(&self.name()).finish()
    }
}
