package shop;

public interface Discount {
    long apply(long price);
}
