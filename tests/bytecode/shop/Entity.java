package shop;

/** Permitting a subclass mentions it. */
public abstract sealed class Entity permits Customer, Order {}
