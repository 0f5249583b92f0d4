//! Multicast delegates and events.

/// An invocation list, which is empty where C# has null. `P` is an `Rc<dyn Fn(..) -> R>`.
#[derive(Clone)]
pub struct Handlers<P>(Vec<Handler<P>>);

#[derive(Clone)]
struct Handler<P> {
    function: P,
    /// The address of a method's target with its name, or that of a closure.
    identity: (usize, &'static str),
}

impl<P> PartialEq for Handler<P> {
    fn eq(&self, other: &Self) -> bool {
        self.identity == other.identity
    }
}

impl<P: std::ops::Deref> Handlers<P> {
    /// A closure, which equals only its own clones.
    pub fn of(function: P) -> Self {
        let identity = (address(&*function), "");
        Self(vec![Handler { function, identity }])
    }
}

impl<P> Handlers<P> {
    /// A method group, which equals any other of the same target and method.
    pub fn of_method(function: P, target: usize, method: &'static str) -> Self {
        let identity = (target, method);
        Self(vec![Handler { function, identity }])
    }

    /// `+=`.
    pub fn add(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    /// `-=`: removes the last run of handlers that equals all of `other`.
    pub fn remove(&mut self, other: &Self) {
        let count = other.0.len();
        if let Some(start) = self.0.windows(count.max(1)).rposition(|run| run == other.0) {
            self.0.drain(start..start + count);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Calls each handler in turn, and gives the last result.
    #[track_caller]
    pub fn invoke<R>(&self, mut call: impl FnMut(&P) -> R) -> R {
        or_raise(self.try_invoke(|function| Ok(call(function))))
    }

    /// As `invoke`, stopping at the first exception.
    pub fn try_invoke<R>(
        &self,
        mut call: impl FnMut(&P) -> Result<R, Exception>,
    ) -> Result<R, Exception> {
        let (last, others) = self.0.split_last().ok_or_else(null_reference)?;
        for handler in others {
            call(&handler.function)?;
        }
        call(&last.function)
    }
}

impl<P: Clone> Handlers<P> {
    pub fn invocation_list(&self) -> Vec<Self> {
        self.0.iter().map(|each| Self(vec![each.clone()])).collect()
    }

    pub fn plus(&self, other: Self) -> Self {
        let mut sum = self.clone();
        sum.add(other);
        sum
    }

    pub fn minus(&self, other: &Self) -> Self {
        let mut rest = self.clone();
        rest.remove(other);
        rest
    }
}

impl<P> Default for Handlers<P> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<P> PartialEq for Handlers<P> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<P> std::fmt::Debug for Handlers<P> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Handlers({})", self.0.len())
    }
}

/// `PropertyChangedEventArgs`.
#[derive(Clone, Debug, Default)]
pub struct PropertyChange {
    pub property_name: Option<String>,
}

impl PropertyChange {
    pub fn new(name: Option<&str>) -> Self {
        let property_name = name.map(String::from);
        Self { property_name }
    }
}
