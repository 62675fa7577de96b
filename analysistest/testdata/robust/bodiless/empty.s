// The presence of this file lets functions go without a body.
