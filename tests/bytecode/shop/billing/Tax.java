package shop.billing;

enum Tax {
    STANDARD,
    EXEMPT
}
