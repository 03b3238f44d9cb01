redoubt_module(webhook COLD
  SOURCES sender.cpp signature.cpp target.cpp
  PUBLIC Redoubt::client
  PRIVATE OpenSSL::Crypto)
