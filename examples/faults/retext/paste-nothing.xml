<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="21a1cae8" kind="crash" delay-ms="0">
    <Message>SIGSEGV</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>textarea</Component>
    <Action>key:ctrl+v</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>the textbox</Value></Property>
    </Attributes>
  </Step>
</Testcase>
