//! The priority queue and the linked list.

type PriorityComparer<P> = dyn Fn(&P, &P) -> std::cmp::Ordering;

#[derive(Clone)]
enum PriorityOrder<P> {
    Natural(fn(&P, &P) -> std::cmp::Ordering),
    Given(std::rc::Rc<PriorityComparer<P>>),
}

/// A min-heap with four children to a node, as in .NET, so that ties leave in the same order.
#[derive(Clone)]
pub struct PriorityQueue<T, P> {
    nodes: Vec<(T, P)>,
    ranking: PriorityOrder<P>,
}

impl<T, P: PartialOrd> Default for PriorityQueue<T, P> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T, P> PriorityQueue<T, P> {
    const ARITY: usize = 4;

    pub fn with_capacity(capacity: usize) -> Self
    where
        P: PartialOrd,
    {
        Self {
            nodes: Vec::with_capacity(capacity),
            ranking: PriorityOrder::Natural(order),
        }
    }

    pub fn with_comparer(compare: impl Fn(&P, &P) -> std::cmp::Ordering + 'static) -> Self {
        Self {
            nodes: Vec::new(),
            ranking: PriorityOrder::Given(std::rc::Rc::new(compare)),
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
    }

    pub fn iter(&self) -> std::slice::Iter<'_, (T, P)> {
        self.nodes.iter()
    }

    pub fn peek(&self) -> Option<&(T, P)> {
        self.nodes.first()
    }

    pub fn push(&mut self, element: T, priority: P) {
        let mut index = self.nodes.len();
        self.nodes.push((element, priority));
        while index > 0 {
            let parent = (index - 1) / Self::ARITY;
            if self
                .rank(&self.nodes[index].1, &self.nodes[parent].1)
                .is_ge()
            {
                break;
            }
            self.nodes.swap(index, parent);
            index = parent;
        }
    }

    pub fn pop(&mut self) -> Option<(T, P)> {
        self.nodes.first()?;
        let root = self.nodes.swap_remove(0);
        self.sink(0);
        Some(root)
    }

    /// Adds an element and removes the least, which may be that one.
    pub fn push_pop(&mut self, element: T, priority: P) -> T {
        if self
            .peek()
            .is_none_or(|root| self.rank(&priority, &root.1).is_le())
        {
            return element;
        }
        let root = std::mem::replace(&mut self.nodes[0], (element, priority));
        self.sink(0);
        root.0
    }

    /// Removes the least element, and then adds one.
    pub fn pop_push(&mut self, element: T, priority: P) -> T {
        let root = self.nodes.first_mut().expect("the queue is empty");
        let (least, _) = std::mem::replace(root, (element, priority));
        self.sink(0);
        least
    }

    /// An empty queue is filled first and put in order afterwards, which shows in the order of ties.
    pub fn push_all(&mut self, nodes: impl IntoIterator<Item = (T, P)>) {
        if self.nodes.is_empty() {
            self.nodes.extend(nodes);
            (0..self.nodes.len())
                .rev()
                .for_each(|index| self.sink(index));
        } else {
            for (element, priority) in nodes {
                self.push(element, priority);
            }
        }
    }

    fn rank(&self, a: &P, b: &P) -> std::cmp::Ordering {
        match &self.ranking {
            PriorityOrder::Natural(compare) => compare(a, b),
            PriorityOrder::Given(compare) => compare(a, b),
        }
    }

    fn sink(&mut self, mut index: usize) {
        loop {
            let rank = |a: &usize, b: &usize| self.rank(&self.nodes[*a].1, &self.nodes[*b].1);
            let children = (index * Self::ARITY + 1..self.nodes.len()).take(Self::ARITY);
            let Some(child) = children
                .min_by(rank)
                .filter(|child| rank(&index, child).is_gt())
            else {
                return;
            };
            self.nodes.swap(index, child);
            index = child;
        }
    }
}

struct NodeLinks<T> {
    value: T,
    is_linked: bool,
    previous: std::rc::Weak<std::cell::RefCell<NodeLinks<T>>>,
    next: Option<LinkedListNode<T>>,
}

/// A handle to a node. Its clones are the same node.
pub struct LinkedListNode<T>(std::rc::Rc<std::cell::RefCell<NodeLinks<T>>>);

impl<T> Clone for LinkedListNode<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for LinkedListNode<T> {
    fn eq(&self, other: &Self) -> bool {
        std::rc::Rc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for LinkedListNode<T> {}

impl<T: std::fmt::Debug> std::fmt::Debug for LinkedListNode<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        std::fmt::Debug::fmt(&self.0.borrow().value, f)
    }
}

impl<T> LinkedListNode<T> {
    pub fn new(value: T) -> Self {
        let links = NodeLinks {
            value,
            is_linked: false,
            previous: std::rc::Weak::new(),
            next: None,
        };
        Self(std::rc::Rc::new(links.into()))
    }

    pub fn value(&self) -> T
    where
        T: Clone,
    {
        self.0.borrow().value.clone()
    }

    pub fn set_value(&self, value: T) {
        self.0.borrow_mut().value = value;
    }

    pub fn next(&self) -> Option<Self> {
        self.0.borrow().next.clone()
    }

    pub fn previous(&self) -> Option<Self> {
        self.0.borrow().previous.upgrade().map(Self)
    }
}

/// A doubly linked list whose nodes can be held on to.
pub struct LinkedList<T> {
    front: Option<LinkedListNode<T>>,
    back: Option<LinkedListNode<T>>,
    len: usize,
}

impl<T> Default for LinkedList<T> {
    fn default() -> Self {
        Self {
            front: None,
            back: None,
            len: 0,
        }
    }
}

impl<T> LinkedList<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn front(&self) -> Option<LinkedListNode<T>> {
        self.front.clone()
    }

    pub fn back(&self) -> Option<LinkedListNode<T>> {
        self.back.clone()
    }

    pub fn iter(&self) -> impl Iterator<Item = T> + Clone + use<T>
    where
        T: Clone,
    {
        std::iter::successors(self.front(), LinkedListNode::next).map(|node| node.value())
    }

    pub fn find<Q: ?Sized>(&self, value: &Q) -> Option<LinkedListNode<T>>
    where
        T: PartialEq<Q>,
    {
        std::iter::successors(self.front(), LinkedListNode::next)
            .find(|node| node.0.borrow().value == *value)
    }

    pub fn find_last<Q: ?Sized>(&self, value: &Q) -> Option<LinkedListNode<T>>
    where
        T: PartialEq<Q>,
    {
        std::iter::successors(self.back(), LinkedListNode::previous)
            .find(|node| node.0.borrow().value == *value)
    }

    pub fn push_front(&mut self, node: LinkedListNode<T>) -> LinkedListNode<T> {
        self.link_between(None, node, self.front())
    }

    pub fn push_back(&mut self, node: LinkedListNode<T>) -> LinkedListNode<T> {
        self.link_between(self.back(), node, None)
    }

    pub fn insert_before(
        &mut self,
        anchor: &LinkedListNode<T>,
        node: LinkedListNode<T>,
    ) -> LinkedListNode<T> {
        assert!(anchor.0.borrow().is_linked, "the node is not in the list");
        self.link_between(anchor.previous(), node, Some(anchor.clone()))
    }

    pub fn insert_after(
        &mut self,
        anchor: &LinkedListNode<T>,
        node: LinkedListNode<T>,
    ) -> LinkedListNode<T> {
        assert!(anchor.0.borrow().is_linked, "the node is not in the list");
        self.link_between(Some(anchor.clone()), node, anchor.next())
    }

    pub fn unlink(&mut self, node: &LinkedListNode<T>) {
        assert!(node.0.borrow().is_linked, "the node is not in the list");
        self.connect(node.previous(), node.next());
        self.len -= 1;
        let mut links = node.0.borrow_mut();
        (links.is_linked, links.previous, links.next) = (false, std::rc::Weak::new(), None);
    }

    pub fn unlink_front(&mut self) -> Option<()> {
        self.front().map(|node| self.unlink(&node))
    }

    pub fn unlink_back(&mut self) -> Option<()> {
        self.back().map(|node| self.unlink(&node))
    }

    /// Removes the first `value`, and tells whether there was one.
    pub fn remove<Q: ?Sized>(&mut self, value: &Q) -> bool
    where
        T: PartialEq<Q>,
    {
        self.find(value).map(|node| self.unlink(&node)).is_some()
    }

    pub fn clear(&mut self) {
        while self.unlink_front().is_some() {}
    }

    fn link_between(
        &mut self,
        previous: Option<LinkedListNode<T>>,
        node: LinkedListNode<T>,
        next: Option<LinkedListNode<T>>,
    ) -> LinkedListNode<T> {
        assert!(!node.0.borrow().is_linked, "the node is already in a list");
        node.0.borrow_mut().is_linked = true;
        self.connect(previous, Some(node.clone()));
        self.connect(Some(node.clone()), next);
        self.len += 1;
        node
    }

    /// Makes two nodes neighbours, where `None` is an end of the list.
    fn connect(&mut self, left: Option<LinkedListNode<T>>, right: Option<LinkedListNode<T>>) {
        match &right {
            Some(node) => {
                let previous = left.as_ref().map(|left| std::rc::Rc::downgrade(&left.0));
                node.0.borrow_mut().previous = previous.unwrap_or_default();
            }
            None => self.back.clone_from(&left),
        }
        match left {
            Some(node) => node.0.borrow_mut().next = right,
            None => self.front = right,
        }
    }
}

/// Dropping a long chain of nodes recursively would overflow the stack.
impl<T> Drop for LinkedList<T> {
    fn drop(&mut self) {
        self.clear();
    }
}

impl<T> FromIterator<T> for LinkedList<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        let mut list = Self::default();
        for value in values {
            list.push_back(LinkedListNode::new(value));
        }
        list
    }
}

impl<T: Clone> Clone for LinkedList<T> {
    fn clone(&self) -> Self {
        self.iter().collect()
    }
}

impl<T: Clone + std::fmt::Debug> std::fmt::Debug for LinkedList<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
