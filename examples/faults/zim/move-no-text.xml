<?xml version="1.0" encoding="UTF-8"?>
<Testcase format="1">
  <Finding id="cbfdefd9" kind="error-dialog" delay-ms="0">
    <Message>AssertionError: No Selection present</Message>
  </Finding>
  <Step>
    <Window>main</Window>
    <Component>menuitem:Tools</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Tools"</Value></Property>
    </Attributes>
  </Step>
  <Step>
    <Window>main</Window>
    <Component>Tools/menuitem:Move_Selected_Text</Component>
    <Action>click</Action>
    <WindowFlag>FALSE</WindowFlag>
    <Attributes>
      <Property><Name>Label</Name><Value>menuitem "Move Selected Text..."</Value></Property>
    </Attributes>
  </Step>
</Testcase>
